"""The private server's configuration: loopback only, no telemetry, small logs."""

import socket

import psutil

# Browser loads outside analytics scripts unless the server forbids them.
CONTENT_POLICY = (
    "default-src 'self'; script-src 'self' 'unsafe-inline' 'unsafe-eval' blob:; "
    "style-src 'self' 'unsafe-inline'; img-src 'self' data: blob:; font-src 'self' data:; "
    "connect-src 'self' ws://localhost:* ws://127.0.0.1:*; object-src 'none'; frame-ancestors 'none'"
)


def _megabytes(share: float, least: int, most: int) -> int:
    return max(least, min(most, int(psutil.virtual_memory().total * share) >> 20))


def java_options() -> list[str]:
    heap = _megabytes(1 / 4, 768, 3072)
    return [
        f"-Xmx{heap}m",
        f"-Xmn{heap // 4}m",  # large enough for a batch's state to die young
        "-XX:+UseParallelGC",  # bulk writes want throughput, not short pauses
        "-XX:+ExitOnOutOfMemoryError",
        "-Dfile.encoding=UTF-8",
        "-Dio.netty.tryReflectionSetAccessible=true",
        *(f"--add-opens=java.base/{name}=ALL-UNNAMED" for name in ("java.nio", "java.io", "sun.nio.ch")),
    ]


def neo4j_conf(bolt: int, http: int) -> str:
    pages = f"http://localhost:{http}/browser/topiclattice"
    settings = {
        "server.default_listen_address": "127.0.0.1",
        "server.bolt.listen_address": f"127.0.0.1:{bolt}",
        "server.bolt.advertised_address": f"localhost:{bolt}",
        "server.http.listen_address": f"127.0.0.1:{http}",
        "server.http.advertised_address": f"localhost:{http}",
        "server.http_enabled_modules": "BROWSER",
        "dbms.usage_report.enabled": "false",
        "client.allow_telemetry": "false",
        "server.bolt.telemetry.enabled": "false",
        "server.directories.import": "import",  # unset, LOAD CSV reads any local file
        "db.tx_log.preallocate": "false",
        "db.tx_log.rotation.size": "64M",
        "db.tx_log.rotation.retention_policy": "keep_none",
        "server.memory.pagecache.size": f"{_megabytes(1 / 8, 256, 4096)}m",
        "dbms.security.http_static_content_security_policy_header": CONTENT_POLICY,
        "browser.post_connect_cmd": f"style {pages}.grass; play {pages}.html",
    }
    return "".join(f"{key}={value}\n" for key, value in settings.items())


def free_ports(wanted: list[int]) -> list[int]:
    """The wanted ports where they are free, since Browser keeps favourites by port; else any. 0 is any."""
    listeners = []
    for port in wanted:
        try:
            listeners.append(socket.create_server(("127.0.0.1", port)))
        except OSError:
            listeners.append(socket.create_server(("127.0.0.1", 0)))
    ports = [listener.getsockname()[1] for listener in listeners]
    for listener in listeners:
        listener.close()
    return ports
