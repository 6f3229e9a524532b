"""The server's log. An error's message can quote a patient's value, so the log has its type and place alone."""

import logging
import os
import traceback
from typing import Any


class WithoutValues(logging.Formatter):
    def formatException(self, ei: Any) -> str:
        if os.environ.get("COHORTLENS_DEBUG"):
            return super().formatException(ei)
        kind, _, trace = ei
        places = "".join(traceback.format_tb(trace))
        return f"Traceback (most recent call last):\n{places}{kind.__name__} (COHORTLENS_DEBUG=1 logs its message)"


def handler() -> logging.Handler:
    stream = logging.StreamHandler()
    stream.setFormatter(WithoutValues("[%(asctime)s] %(levelname)s %(message)s"))
    return stream
