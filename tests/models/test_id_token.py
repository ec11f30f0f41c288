"""PyJWT signs, and our verifier reads."""

import time

import jwt
import pytest
from jwt.algorithms import RSAAlgorithm

from LiveSmith.models.id_token import verified
from LiveSmith.net.oauth import OAuthError
from tests.providers import signing_key

CLAIMS = {"iss": "https://issuer.example", "aud": "us", "nonce": "once", "exp": int(time.time()) + 3600}


def signed(kid="one", **changes):
    return jwt.encode(CLAIMS | changes, signing_key(), "RS256", {"kid": kid})


def read(token):
    key = RSAAlgorithm.to_jwk(signing_key().public_key(), as_dict=True) | {"kid": "one"}
    return verified(token, {"keys": [{"kty": "EC", "kid": "one"}, key]}, CLAIMS["iss"], "us", "once")


def test_a_good_token_gives_its_claims():
    assert read(signed()) == CLAIMS
    assert read(signed(aud=["them", "us"]))["aud"] == ["them", "us"]


def test_any_other_is_refused():
    head, _, signature = signed().split(".")
    altered = f"{head}.{signed(email='other').split('.')[1]}.{signature}"
    wrong = [signed(**{name: "must"}) for name in ("kid", "aud", "nonce", "iss", "exp")]
    for token in *wrong, altered, jwt.encode(CLAIMS, None, "none", {"kid": "one"}), "", "a.b.c", "é.é.é":
        with pytest.raises(OAuthError, match="could not be verified"):
            read(token)
    with pytest.raises(OAuthError, match="date and time"):
        read(signed(exp=1))
