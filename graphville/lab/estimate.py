def cautions(s):
    return []
