"""A loopback stand-in for the parts of GitHub's API that the action uses.

Usage: github_mock.py DIR. It prints its port, and serves until it is stopped. Its state is files:

DIR/comments.json  the comments of pull request 7
DIR/faults         lines of "METHOD STATUS MESSAGE|HEADER=VALUE...", each spent on one request;
                   a message of "after acting" fails a request that has had its effect, and the
                   method GRAPHQL stands for a query, whose errors can have status 200
DIR/pull.json      pull request 7, if there is one
DIR/git/OWNER/NAME private repositories, which git can fetch with the token
DIR/requests       a line for each request that it was sent
"""

import base64
import json
import os
import subprocess
import sys
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path
from typing import Any
from urllib.parse import parse_qsl, urlsplit

STATE = Path(sys.argv[1])
LOGIN = "github-actions[bot]"
REPOSITORY = "/repos/shop/server"
GIT_LOGIN = "basic " + base64.b64encode(b"x-access-token:dummy").decode()
LONGEST_COMMENT = 65536
PULLS = {"visitor:faster & better": [{"number": 7, "head": {"sha": "abc123"}}]}

Answer = tuple[int, Any, dict[str, str]]


def error(status: int, message: str, **headers: str) -> Answer:
    return status, {"message": message}, headers


def page_of(comments: list[Any], query: dict[str, str]) -> Answer:
    size, page = min(int(query.get("per_page", 30)), 100), int(query.get("page", 1))
    relation = "next" if page * size < len(comments) else "first"
    link = f'<{REPOSITORY}/issues/7/comments?page={page + 1 if relation == "next" else 1}>'
    return 200, comments[(page - 1) * size : page * size], {"Link": f'{link}; rel="{relation}"'}


def save(comments: list[Any], comment: dict[str, Any], body: str, status: int) -> Answer:
    if len(body) > LONGEST_COMMENT:
        return error(422, "Body is too long")
    comment["body"] = body
    (STATE / "comments.json").write_text(json.dumps(comments))
    return status, {**comment, "html_url": f"comment-{comment['id']}"}, {}


def act(method: str, path: str, query: dict[str, str], sent: Any) -> Answer:
    comments = json.loads((STATE / "comments.json").read_text())
    if (method, path) == ("POST", "/graphql") and "viewer" in sent["query"]:
        return 200, {"data": {"viewer": {"login": LOGIN}}}, {}
    if (method, path) == ("GET", f"{REPOSITORY}/pulls"):
        return 200, PULLS.get(query["head"], []), {}
    if (method, path) == ("GET", f"{REPOSITORY}/pulls/7"):
        return 200, json.loads((STATE / "pull.json").read_text()), {}
    if (method, path) == ("GET", f"{REPOSITORY}/issues/7/comments"):
        return page_of(comments, query)
    if (method, path) == ("POST", f"{REPOSITORY}/issues/7/comments"):
        comments.append({"id": 4000000001 + len(comments), "user": {"login": LOGIN}})
        return save(comments, comments[-1], sent["body"], 201)
    for comment in comments:
        if (method, path) == ("PATCH", f"{REPOSITORY}/issues/comments/{comment['id']}"):
            return save(comments, comment, sent["body"], 200)
    return error(404, "Not Found")


def take_fault(method: str) -> Answer | None:
    first, _, rest = (STATE / "faults").read_text().partition("\n")
    if not first.startswith(f"{method} "):
        return None
    (STATE / "faults").write_text(rest)
    _, status, description = first.split(" ", 2)
    message, *headers = description.split("|")
    fields = dict(header.split("=") for header in headers)
    if status == "200":
        return 200, {"errors": [{"message": message}]}, fields
    return error(int(status), message, **fields)


class Handler(BaseHTTPRequestHandler):
    def answer(self) -> Answer:
        url = urlsplit(self.path)
        sent = json.loads(self.rfile.read(int(self.headers.get("Content-Length", 0))) or "null")
        if self.headers.get("Authorization") != "token dummy":
            return error(401, "Bad credentials")
        fault = take_fault("GRAPHQL" if url.path == "/graphql" else self.command)
        if fault and fault[1].get("message") != "after acting":
            return fault
        result = act(self.command, url.path, dict(parse_qsl(url.query)), sent)
        return fault or result

    def answer_git(self) -> tuple[int, bytes, dict[str, str]]:
        url = urlsplit(self.path)
        sent = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        # GitHub too refuses a request that has two.
        if self.headers.get_all("Authorization") != [GIT_LOGIN]:
            return 403, b"", {}
        request = {
            "PATH": os.environ["PATH"],
            "GIT_PROJECT_ROOT": str(STATE.resolve() / "git"),
            "GIT_HTTP_EXPORT_ALL": "1",
            "GIT_PROTOCOL": self.headers.get("Git-Protocol", ""),
            "HTTP_CONTENT_ENCODING": self.headers.get("Content-Encoding", ""),
            "CONTENT_TYPE": self.headers.get("Content-Type", ""),
            "REQUEST_METHOD": self.command,
            "PATH_INFO": url.path,
            "QUERY_STRING": url.query,
        }
        reply = subprocess.run(
            ["git", "http-backend"], input=sent, env=request, capture_output=True
        )
        head, _, body = reply.stdout.partition(b"\r\n\r\n")
        headers = dict(line.split(": ", 1) for line in head.decode().splitlines())
        return int(headers.pop("Status", "200")[:3]), body, headers

    def serve(self) -> None:
        with (STATE / "requests").open("a") as log:
            print(self.command, self.path, file=log)
        if self.path.endswith("git-upload-pack"):
            status, body, headers = self.answer_git()
        else:
            status, document, headers = self.answer()
            body = json.dumps(document).encode()
            headers["Content-Type"] = "application/json"
        self.send_response(status)
        headers["Content-Length"] = str(len(body))
        for name, value in headers.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body)

    # The tests make this server the proxy too, so a request for any other host ends here.
    do_GET = do_POST = do_PATCH = do_CONNECT = serve

    def log_message(self, *_: Any) -> None:
        pass


server = HTTPServer(("127.0.0.1", 0), Handler)
print(server.server_port, flush=True)
server.serve_forever()
