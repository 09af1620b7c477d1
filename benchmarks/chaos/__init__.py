"""Real processes under kills, outages and faults. docs/reliability.md explains the figures."""
