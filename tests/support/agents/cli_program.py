"""A cli agent. The keys of a step, in the order in which they act:

run       a shell line, as an agent's shell tool would run it; recorded as `ran`: code, stdout and stderr
wait_for  a path that must exist before it goes on
hang      never go on
stderr, reply, exit
"""

import subprocess
import sys
import time

from call import Call

call = Call(sys.stdin.buffer.read().decode())
if line := call.step.get("run"):
    ran = subprocess.run(line, shell=True, capture_output=True, text=True)
    call.record(ran={"code": ran.returncode, "stdout": ran.stdout, "stderr": ran.stderr})
while call.must_wait:
    time.sleep(0.02)
sys.stderr.write(call.step.get("stderr", ""))
sys.stdout.buffer.write(call.step.get("reply", "").encode() + b"\n")
sys.exit(call.step.get("exit", 0))
