"""Applies checks to whole turns, test sets and agents: what each check reads, and its outcome. No I/O."""
