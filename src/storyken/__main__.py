"""`python -m storyken`."""

import sys

from storyken.cli import main

sys.exit(main())
