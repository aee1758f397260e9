"""The Bot API's error replies."""


class ApiError(Exception):
    def __init__(self, status, description, **parameters):
        super().__init__(description)
        self.status = status
        self.body = {"ok": False, "error_code": status, "description": description}
        if parameters:
            self.body["parameters"] = parameters


def bad_request(reason):
    return ApiError(400, f"Bad Request: {reason}")


def bad_markup(reason):
    return bad_request(f"can't parse entities: {reason}")


def byte_offset(text, index):
    return f"byte offset {len(text[:index].encode())}"
