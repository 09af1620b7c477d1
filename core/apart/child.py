"""The child's side. It imports little, since one is started for every picture."""

import pickle
import signal
import sys
import threading

OUT_OF_MEMORY = 3
HELLO = b"!"
_PR_SET_PDEATHSIG = 1


def main() -> None:
    # A host may signal the whole group. The parent then decides whether this job gets to finish.
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, signal.SIG_IGN)
    sys.path[:], most_bytes = pickle.load(sys.stdin.buffer)
    if sys.platform == "linux":  # macOS doesn't enforce these, and Windows has neither
        import ctypes
        import resource

        from core.apart import allocator

        # An orphan would go on writing beside the service that replaces its parent.
        ctypes.CDLL(None).prctl(_PR_SET_PDEATHSIG, signal.SIGKILL)
        allocator.be_frugal()
        resource.setrlimit(resource.RLIMIT_DATA, (most_bytes, most_bytes))
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    sys.stdout.buffer.write(HELLO)
    sys.stdout.buffer.flush()  # which fails if the parent has died already
    threading.stack_size(2**20)  # the whole of a stack counts against the limit
    job, arguments = pickle.load(sys.stdin.buffer)
    answer: tuple[object, Exception | None]
    try:
        answer = job(*arguments), None
    except Exception as error:
        if _is_want_of_memory(error):
            sys.exit(OUT_OF_MEMORY)
        import traceback

        error.add_note("".join(traceback.format_tb(error.__traceback__)))  # pickling drops it
        answer = None, error
    pickle.dump(answer, sys.stdout.buffer)


def _is_want_of_memory(error: BaseException | None) -> bool:
    """Tidying up after one often fails too, with an error of another kind."""
    while error and not isinstance(error, MemoryError):
        error = error.__context__
    return error is not None


if __name__ == "__main__":
    main()
