"""Stands in for a person's browser: it follows the redirects, and so consents to everything."""

import sys
import urllib.request

urllib.request.urlopen(sys.argv[1], timeout=60).read()
