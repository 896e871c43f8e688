"""The nodes of a resident's part in a conversation, of two people or of any number."""
