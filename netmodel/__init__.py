"""The frozen, vendor-neutral types that pass between the other packages."""

import time

# Every other package imports this one, so a source file that is newer than this may not be the code that is running.
LOADED_AT = time.time()
