"""Names the release that is running."""

import quizgen


def this_release() -> str:
    return quizgen.__version__
