"""A loopback webhook receiver that costs as little as it can, in a process of its own."""

import asyncio
import json
import re
import subprocess
import sys
import time
from urllib.request import urlopen


class Receiver:
    def __enter__(self):
        self._process = subprocess.Popen([sys.executable, __file__], stdout=subprocess.PIPE, text=True)
        self.address = f"127.0.0.1:{self._process.stdout.readline().strip()}"
        self.url = f"http://{self.address}/hook"
        return self

    def __exit__(self, *_):
        self._process.kill()
        self._process.wait()

    def take(self, count, timeout=120):
        """Wait for that many posts, and return their arrival times."""
        with urlopen(f"http://{self.address}/{count}", timeout=timeout) as reply:
            return json.load(reply)


async def serve():
    arrivals = []
    arrived = asyncio.Event()

    async def answer(reader, writer):
        try:
            while head := await reader.readuntil(b"\r\n\r\n"):
                body = b"{}"
                if head.startswith(b"POST"):
                    await reader.readexactly(int(re.search(rb"(?i)content-length: (\d+)", head)[1]))
                    arrivals.append(time.time())
                    arrived.set()
                else:
                    while len(arrivals) < int(head.split()[1][1:]):
                        arrived.clear()
                        await arrived.wait()
                    body = json.dumps(arrivals).encode()
                    arrivals.clear()
                writer.write(b"HTTP/1.1 200 OK\r\nContent-Length: %d\r\n\r\n%s" % (len(body), body))
        except (asyncio.IncompleteReadError, ConnectionError):
            writer.close()

    server = await asyncio.start_server(answer, "127.0.0.1", 0, backlog=2000)
    print(server.sockets[0].getsockname()[1], flush=True)
    await server.serve_forever()


if __name__ == "__main__":
    asyncio.run(serve())
