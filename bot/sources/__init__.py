"""The live store, the linked sheet and the courier: pulled by `hader sync`, and while serving."""
