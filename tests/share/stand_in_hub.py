"""As much of the Hub's HTTP interface as the client needs to publish and download a dataset."""

import base64
import hashlib
import json
import re
import select
import threading
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import PurePosixPath
from urllib.parse import parse_qs, unquote, urlsplit

_REPOSITORY = r"datasets/([^/]+/[^/]+?)"


def is_large(path):
    return path.endswith((".parquet", ".npy", ".safetensors"))


def blob_id(data):
    return hashlib.sha1(b"blob %d\0" % len(data) + data).hexdigest()


def object_id(path, data):
    return hashlib.sha256(data).hexdigest() if is_large(path) else blob_id(data)


@dataclass
class Repository:
    private: bool
    commits: dict = field(default_factory=dict)
    refs: dict = field(default_factory=dict)

    @property
    def head(self):
        return self.refs["main"]

    @property
    def files(self):
        return self.commits[self.head]

    def commit(self, changes):
        """A change is text, bytes, or None to delete."""
        files = (self.files if self.commits else {}) | changes
        commit = hashlib.sha1(f"{len(self.commits)} {changes}".encode()).hexdigest()
        self.commits[commit] = {
            path: data.encode() if isinstance(data, str) else data for path, data in files.items() if data is not None
        }
        self.refs["main"] = commit
        return commit


class Refusal(Exception):
    def __init__(self, status, message="", **headers):
        self.status, self.message = status, message
        self.headers = {name.replace("_", "-"): value for name, value in headers.items()}


class Dropped(Exception):
    """The connection is closed with no reply."""


class Silence(Exception):
    """The connection stays open with no reply, or with only its headers, until the client hangs up."""

    def __init__(self, *, after_headers=False):
        self.after_headers = after_headers


class StandInHub(ThreadingHTTPServer):
    write_token = "hf_" + "W" * 30
    read_token = "hf_" + "R" * 30
    page_size = 1000

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.repositories = {}
        self.large_files = {}
        self.requests = []
        self.faults = []
        self.listed = set()  # the paths that answers have named

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()

    def create(self, name, files=None, *, private=True):
        self.repositories[name] = Repository(private)
        self.repositories[name].commit({".gitattributes": "*.parquet filter=lfs\n"} | (files or {}))
        return self.repositories[name]

    def interfere(self, pattern, fault, *, times=1000, afterwards=False):
        """On requests that match, raise `fault` or call it: before they are served, or before the reply."""
        self.faults.append({"pattern": pattern, "fault": fault, "times": times, "afterwards": afterwards})

    def apply_faults(self, request, afterwards):
        for fault in self.faults:
            if fault["afterwards"] == afterwards and fault["times"] and re.search(fault["pattern"], request):
                fault["times"] -= 1
                if isinstance(fault["fault"], Exception):
                    raise fault["fault"]
                fault["fault"]()

    def asked_files(self):
        """The files that the client asked for or about since the last call."""
        asked = {match[1] for line in self.requests if (match := re.search(r"/resolve/\w+/(.*)", line))}
        self.requests.clear()
        return asked


class _Handler(BaseHTTPRequestHandler):
    def log_message(self, *_):
        pass

    def serve(self):
        self.body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        path, self.query = urlsplit(self.path).path, parse_qs(urlsplit(self.path).query)
        request = f"{self.command} {unquote(path)}"
        self.server.requests.append(request)
        try:
            self.server.apply_faults(request, afterwards=False)
            status, (body, headers) = 200, self.route(path)
            self.server.apply_faults(request, afterwards=True)
        except Dropped:
            return
        except Silence as silence:
            if silence.after_headers:
                self.send_response(200)
                self.send_header("Content-Length", "100")
                self.end_headers()
            # A client with no timeout is hung up on in the end, which gives another message than the tests expect.
            select.select([self.connection], [], [], 10)
            return
        except Refusal as refusal:
            status, headers = refusal.status, refusal.headers
            body = b"<html>Sorry</html>" if status >= 500 else {"error": refusal.message, "url": self.url_created}
        data = body if isinstance(body, bytes) else json.dumps(body).encode()
        self.send_response(status)
        for name, value in (headers | {"Content-Length": len(data)}).items():
            self.send_header(name, str(value))
        self.end_headers()
        if self.command != "HEAD":
            self.wfile.write(data)

    do_GET = do_HEAD = do_POST = do_PUT = serve
    url_created = None

    def route(self, path):
        routes = {
            "/api/repos/create": self.create,
            "/api/validate-yaml": lambda: ({}, {}),
            rf"/api/{_REPOSITORY}(?:/revision/([^/]+))?": self.describe,
            rf"/api/{_REPOSITORY}/tree/([^/]+)(?:/([^/]+))?": self.tree,
            rf"/api/{_REPOSITORY}/paths-info/([^/]+)": self.paths_info,
            rf"/api/{_REPOSITORY}/preupload/([^/]+)": self.preupload,
            rf"/api/{_REPOSITORY}/commit/([^/]+)": self.commit,
            rf"/{_REPOSITORY}/resolve/([^/]+)/(.+)": self.resolve,
            rf"/{_REPOSITORY}\.git/info/lfs/objects/batch": self.offer_uploads,
            r"/upload/(\w+)": self.upload,
        }
        for pattern, answer in routes.items():
            if match := re.fullmatch(pattern, path):
                return answer(*(unquote(part) for part in match.groups() if part))
        raise Refusal(404, "no such route")

    def token(self, *, to_write=False):
        token = self.headers.get("Authorization", "").removeprefix("Bearer ")
        if token and token not in (self.server.write_token, self.server.read_token):
            raise Refusal(401, X_Error_Message="Invalid credentials in Authorization header")
        if to_write and token != self.server.write_token:
            raise Refusal(403 if token else 401, "no right to write")
        return token

    def find(self, name, revision="main", *, to_write=False):
        token, repository = self.token(to_write=to_write), self.server.repositories.get(name)
        if repository is None or (repository.private and not token):
            raise Refusal(404 if token else 401, X_Error_Code="RepoNotFound")
        commit = repository.refs.get(revision, revision)
        if commit not in repository.commits:
            raise Refusal(404, X_Error_Code="RevisionNotFound")
        return repository, commit, repository.commits[commit]

    def create(self):
        self.token(to_write=True)
        asked = json.loads(self.body)
        name = f"{asked['organization']}/{asked['name']}"
        self.url_created = f"{self.server.url}/datasets/{name}"
        if name in self.server.repositories:
            raise Refusal(409, "it exists")
        self.server.create(name, private=asked.get("visibility") == "private" or bool(asked.get("private")))
        return {"url": self.url_created}, {}

    def describe(self, name, revision="main"):
        repository, commit, files = self.find(name, revision)
        answer = {"id": name, "sha": commit, "private": repository.private}
        if "expand" not in self.query:
            self.server.listed.update(files)
            answer["siblings"] = [{"rfilename": path} for path in files]
        return answer, {}

    def entries(self, name, revision):
        files = self.find(name, revision)[2]
        folders = {str(folder) for path in files for folder in PurePosixPath(path).parents[:-1]}
        return [{"type": "directory", "path": path, "oid": "0" * 40} for path in sorted(folders)] + [
            {"type": "file", "path": path, "size": len(data), "oid": blob_id(b"pointer" * is_large(path) + data)}
            | ({"lfs": {"oid": object_id(path, data), "size": len(data), "pointerSize": 130}} if is_large(path) else {})
            for path, data in files.items()
        ]

    def listing(self, entries):
        self.server.listed.update(entry["path"] for entry in entries if entry["type"] == "file")
        return entries

    def tree(self, name, revision, folder=""):
        pattern = re.escape(folder and f"{folder}/") + (".+" if self.query.get("recursive") == ["true"] else "[^/]+")
        found = [entry for entry in self.entries(name, revision) if re.fullmatch(pattern, entry["path"])]
        if not found:
            raise Refusal(404, X_Error_Code="EntryNotFound")
        start = int(self.query.get("cursor", [0])[0])
        end = start + self.server.page_size
        following = f"{self.server.url}{self.path.partition('&cursor')[0]}&cursor={end}"
        return self.listing(found[start:end]), {"Link": f'<{following}>; rel="next"'} if found[end:] else {}

    def paths_info(self, name, revision):
        paths = parse_qs(self.body.decode())["paths"]
        return self.listing([entry for entry in self.entries(name, revision) if entry["path"] in paths]), {}

    def resolve(self, name, revision, path):
        _, commit, files = self.find(name, revision)
        if path not in files:
            raise Refusal(404, X_Error_Code="EntryNotFound")
        return files[path], {"X-Repo-Commit": commit, "ETag": f'"{object_id(path, files[path])}"'}

    def preupload(self, name, revision):
        files = self.find(name, revision, to_write=True)[2]
        answers = [
            {"path": path, "uploadMode": "lfs" if is_large(path) else "regular", "shouldIgnore": False}
            | ({"oid": object_id(path, files[path])} if path in files else {})
            for path in (file["path"] for file in json.loads(self.body)["files"])
        ]
        return {"files": answers}, {}

    def offer_uploads(self, name):
        self.find(name, to_write=True)
        objects = json.loads(self.body)["objects"]
        offers = [one | {"actions": {"upload": {"href": f"{self.server.url}/upload/{one['oid']}"}}} for one in objects]
        return {"objects": offers}, {}

    def upload(self, sha256):
        self.server.large_files[sha256] = self.body
        return b"", {}

    def commit(self, name, revision):
        repository, head, _ = self.find(name, revision, to_write=True)
        changes = {}
        for line in map(json.loads, self.body.splitlines()):
            kind, value = line["key"], line["value"]
            if kind == "header" and value.get("parentCommit", head) != head:
                raise Refusal(412, "A commit has happened since")
            if kind == "file":
                changes[value["path"]] = base64.b64decode(value["content"])
            elif kind == "lfsFile":
                changes[value["path"]] = self.server.large_files[value["oid"]]
            elif kind == "deletedFile":
                changes[value["path"]] = None
        commit = repository.commit(changes)
        return {"commitOid": commit, "commitUrl": f"{self.server.url}/datasets/{name}/commit/{commit}"}, {}
