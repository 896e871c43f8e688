"""The town as it is: its tree, its tiles, its bodies, and the kernel that alone changes them."""
