"""The decoder: the FFmpeg that comes with Qt, in a child process.

In a child, FFmpeg's log messages reach nobody, and a file that crashes or stalls it costs only that file.
`process.py` is the caller's side. The rest runs in the child, which starts quickly because it imports neither
NumPy nor Qt.

FFmpeg is given bytes and no file name, and may open nothing, so a playlist is never followed. Its timestamps
are trusted. libsndfile reads only the formats that FFmpeg lacks or garbles.
"""
