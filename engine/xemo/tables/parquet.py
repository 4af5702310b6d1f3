"""Reading Parquet files, in which audformat keeps its tables."""

import io
from collections.abc import Iterable, Iterator
from pathlib import Path

from xemo.errors import XemoError
from xemo.language import tr


def read_parquet(path: Path, data: bytes) -> Iterator[Iterable[object]]:
    """Yield the columns' names, and then each row."""
    import arro3.io

    try:
        reader = arro3.io.read_parquet(io.BytesIO(data))
        yield reader.schema.names
        for batch in reader:
            yield from zip(*(column.to_pylist() for column in batch.columns), strict=True)
    except (KeyboardInterrupt, GeneratorExit):
        raise
    except BaseException as error:  # Damage makes the library panic, and a panic is not an Exception.
        raise XemoError(tr("{} is damaged, or is not a Parquet table.").format(path.name)) from error
