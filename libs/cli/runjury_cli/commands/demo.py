"""`runjury demo`: a regression caught from start to end, with no key or network."""


def demo() -> None:
    """Watch Runjury catch a regression in a sample agent. Needs no key or network."""
    from runjury_cli.sample.tour import give_tour

    give_tour()
