"""Tools that members call. A built-in tool is one file here, as `sql.py` is; a user's own comes
from a plug-in or from Python."""
