"""A Profile's sign-in, as its requests use it."""

from dataclasses import dataclass

from ..net.oauth import OAuthError
from ..store.accounts import Accounts, SignedOut
from .messages import ErrorKind, ModelError


def account_key(profile_id: str) -> str:
    return f"profile/{profile_id}"


@dataclass(frozen=True)
class SignedIn:
    accounts: Accounts
    profile_id: str
    name: str

    async def token(self, refused: str = "") -> str:
        """One that is fit to use, and other than `refused`."""
        try:
            return await self.accounts.access(account_key(self.profile_id), refused)
        except SignedOut:
            raise ModelError(f"{self.name} is signed out. Sign in again, in Settings.", ErrorKind.SIGN_IN) from None
        except OAuthError as error:
            raise ModelError(str(error), ErrorKind.UNREACHABLE) from None
