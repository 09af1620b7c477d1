"""Strangers, bulk jobs and a failing database, against one real `hader serve` on a small host."""
