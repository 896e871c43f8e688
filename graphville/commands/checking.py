def estimate():
    pass


def doctor():
    pass
