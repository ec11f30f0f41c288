"""Verifies an OpenID Connect ID token. Live's Python has no cryptography library, and RS256 needs only `pow`."""

from __future__ import annotations

import hashlib
import json
import time
from base64 import urlsafe_b64decode

from ..net.oauth import OAuthError
from .messages import Json
from .stream import UNREADABLE

CLOCK_SLACK = 300
"""Seconds."""
KEY_BITS = range(2048, 8193)
_SHA256 = bytes.fromhex("3031300d060960864801650304020105000420")
"""What precedes the digest in a signature (RFC 8017, section 9.2)."""


def verified(token: str, keys: Json, issuer: str, audience: str, nonce: str) -> Json:
    """Its claims. `keys` is the issuer's key set."""
    try:
        head, body, signature = token.split(".")
        header, claims = json.loads(_decoded(head)), json.loads(_decoded(body))
        named = (key for key in keys["keys"] if key.get("kty") == "RSA" and key.get("kid") == header.get("kid"))
        signed = header["alg"] == "RS256" and any(_signs(key, f"{head}.{body}", signature) for key in named)
        audiences = claims["aud"] if isinstance(claims["aud"], list) else [claims["aud"]]
        ours = claims["iss"] == issuer and audience in audiences and claims["nonce"] == nonce
        expired = claims["exp"] + CLOCK_SLACK < time.time()
    except UNREADABLE:
        signed = False
    if not (signed and ours):
        raise OAuthError("The sign-in's proof of identity could not be verified, so it was not used.")
    if expired:
        raise OAuthError("The sign-in seems to have expired already. Check this computer's date and time.")
    return dict(claims)


def _signs(key: Json, text: str, signature: str) -> bool:
    modulus, exponent, value = (int.from_bytes(_decoded(each), "big") for each in (key["n"], key["e"], signature))
    if modulus.bit_length() not in KEY_BITS or exponent.bit_length() > 32 or value >= modulus:
        return False
    size = (modulus.bit_length() + 7) // 8
    tail = b"\0" + _SHA256 + hashlib.sha256(text.encode("ascii")).digest()
    return pow(value, exponent, modulus).to_bytes(size, "big") == b"\0\1" + tail.rjust(size - 2, b"\xff")


def _decoded(text: str) -> bytes:
    return urlsafe_b64decode(text + "==")
