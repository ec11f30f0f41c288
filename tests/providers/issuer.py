"""Sign in with ChatGPT and with OpenRouter. The user agrees at once, unless the test's `habit` says otherwise."""

import hashlib
import json
import time
from base64 import urlsafe_b64encode
from itertools import count
from urllib.parse import urlencode

from errors import require

RESOURCE = "https://api.openai.com/v1"
SCOPE = "openid profile email offline_access resource.invoke chatgpt.tokens.use.direct"


def encoded(data):
    return urlsafe_b64encode(data).decode().rstrip("=")


class Issuer:
    """Each route takes the query, form or JSON, and gives an address to go to, or an object."""

    def __init__(self, origin, modulus, secret, habit, life):
        self.origin, self.modulus, self.secret, self.habit, self.life = origin, modulus, secret, habit, life
        self.numbers, self.codes, self.clients, self.refresh, self.access = count(1), {}, set(), {}, set()
        self.routes = {
            "/api/accounts/authorize": self.authorize,
            "/api/accounts/oauth/token": self.token,
            "/api/accounts/oauth/revoke": self.revoke,
            "/.well-known/jwks.json": self.keys,
            "/auth": self.authorize_router,
            "/v1/auth/keys": self.make_key,
        }

    def authorize(self, asked):
        require(asked["redirect_uri"].startswith("http://127.0.0.1:"), "invalid_request")
        require(
            asked["redirect_uri"].endswith("/auth/callback") and asked["response_type"] == "code", "invalid_request"
        )
        require((asked["scope"], asked["resource"]) == (SCOPE, RESOURCE), "invalid_scope")
        require(asked["ext_agent_host_id"].startswith("urn:uuid:"), "invalid_request")
        answer = {"state": asked["state"]}
        if asked["client_id"] == "dynamic_agent_client":
            require(asked["agent_name_hint"], "invalid_request")
            answer["client_id"] = asked["client_id"] = f"oaiapp_{next(self.numbers)}"
            self.clients.add(asked["client_id"])
        else:
            require(asked["client_id"] in self.clients and "agent_name_hint" not in asked, "invalid_client")
        answer |= {"error": "access_denied"} if self.habit == "declines" else {"code": self._code(asked)}
        return f"{asked['redirect_uri']}?{urlencode(answer)}"

    def token(self, form):
        require(form["resource"] == RESOURCE and not {"scope", "client_secret"} & set(form), "invalid_request")
        answer = {"scope": "openid" if self.habit == "withholds" else SCOPE, "expires_in": self.life}
        if form["grant_type"] == "refresh_token":
            require(self.refresh.pop(form["refresh_token"], None) == form["client_id"], "invalid_grant")
        else:
            asked = self._redeemed(form)
            same = all(asked[name] == form[name] for name in ("client_id", "redirect_uri"))
            require(same and self.habit != "free", "invalid_grant")
            claims = {
                "iss": self.origin,
                "aud": [form["client_id"]],
                "exp": time.time() + 60,
                "email": "kim@example.com",
            }
            answer["id_token"] = self._signed(claims | {"nonce": "" if self.habit == "replays" else asked["nonce"]})
        answer |= {name: f"secret-{name}-{next(self.numbers)}" for name in ("access_token", "refresh_token")}
        self.access.add(answer["access_token"])
        self.refresh[answer["refresh_token"]] = form["client_id"]
        return answer

    def revoke(self, form):
        require(self.refresh.pop(form["token"], None) == form["client_id"], "invalid_request")
        return {}

    def keys(self, _):
        return {"keys": [{"kty": "RSA", "kid": "one", "e": "AQAB", "n": encoded(self.modulus.to_bytes(256, "big"))}]}

    def authorize_router(self, asked):
        return f"{asked['callback_url']}{'&' if '?' in asked['callback_url'] else '?'}code={self._code(asked)}"

    def make_key(self, given):
        require(given["code_challenge_method"] == "S256" and self._redeemed(given), "invalid_request")
        self.access.add(key := f"sk-or-secret-{next(self.numbers)}")
        return {"key": key}

    def _code(self, asked):
        require(asked["code_challenge_method"] == "S256", "invalid_request")
        self.codes[code := f"code-{next(self.numbers)}"] = asked
        return code

    def _redeemed(self, given):
        asked = self.codes.pop(given["code"])
        proof = encoded(hashlib.sha256(given["code_verifier"].encode()).digest())
        require(asked["code_challenge"] == proof, "invalid_grant")
        return asked

    def _signed(self, claims):
        text = ".".join(encoded(json.dumps(part).encode()) for part in ({"alg": "RS256", "kid": "one"}, claims))
        padded = f"1{'ff' * 202}003031300d060960864801650304020105000420{hashlib.sha256(text.encode()).hexdigest()}"
        return f"{text}.{encoded(pow(int(padded, 16), self.secret, self.modulus).to_bytes(256, 'big'))}"
