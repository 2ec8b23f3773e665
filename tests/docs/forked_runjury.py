"""`runjury` in an example's shell: it has the test fork the command, which spares a second of imports each time."""

import json
import os
import socket
import sys

if __name__ == "__main__":
    with socket.socket(fileno=int(os.environ["TEST_SOCKET"])).makefile("rw") as test:
        print(json.dumps([sys.argv[1:], dict(os.environ)]), file=test, flush=True)
        status, out, err = json.loads(test.readline())
    sys.stdout.write(out)
    sys.stderr.write(err)
    sys.exit(status)
