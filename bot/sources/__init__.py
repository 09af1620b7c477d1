"""The live store and the linked sheet: pulled by `hader sync`, and kept current while serving."""
