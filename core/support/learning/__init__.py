"""Learning from staff.

`exchange` reads what the two sides said in a closed case, `drafting` has the model word it as a
general question and answer, and `screening` refuses a draft that is personal or that staff's words
don't bear out. `frequent` finds the questions that nothing answers. Both become `suggestions`,
which an approver settles in the `suggestion_thread`.
"""
