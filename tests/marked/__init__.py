"""Random sequences of commands on a home full of markers, judged by scanning bytes.

Nothing here imports dshkeep, and only its command line is used, so any release can be put to the same test:

    git archive COMMIT src | tar -x -C OLD
    DSHKEEP_SOURCE=OLD/src python -m tests.marked 0 100
"""
