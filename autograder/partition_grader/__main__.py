import os
import sys

if __name__ == "__main__":
    # `python -m` looks in the current folder first, where an older copy of the helper may lie.
    sys.path[:] = [entry for entry in sys.path if entry != os.getcwd()] + [os.getcwd()]
    from partition_grader.cli import main

    main()
