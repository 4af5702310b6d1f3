"""The status of a recording that can be used. Any other status is the reason why it is skipped."""

OK = "ok"
