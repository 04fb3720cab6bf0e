"""An HTTP request as the work of a call, whichever library sends it."""
