"""Model providers, which are reached through OpenAI-compatible endpoints.

A provider that speaks this API needs no code, only `--base-url`. Its quirks belong here:

    access.py    its address and its key
    dialect.py   the parameters and reply formats that it accepts
    chat.py      building and sending a request
    replies.py   the text and the token counts in its reply
    billing.py   what a call may cost, going by its earlier bills
    failures.py  the wording of its errors
    pacing.py    its rate limits and time-outs

A provider that needs starting, or that speaks another API, is opened in `minds/connect.py`.
"""
