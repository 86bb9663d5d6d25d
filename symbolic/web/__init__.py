"""The page in the browser. It uses only what `symbolic` exports."""
