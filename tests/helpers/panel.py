"""Calls operations as the panel does."""


async def open_panel(connect, user):
    """Return a function that gives an operation's result, or the key of its error."""
    send = await connect(user)

    async def call(operation, /, **fields):
        reply = await send("permear/call", operation=operation, fields=fields)
        return reply["result"] if reply["success"] else reply["error"]["code"]

    return call
