"""What the administrator sets, through the environment."""

import os
import re
from dataclasses import dataclass, field
from ipaddress import IPv4Network, IPv6Network, ip_network
from pathlib import Path

from platformdirs import user_data_path

from core.errors import InputError

ASSETS = Path(__file__).parent.parent / "assets"
ROLES = ("analyst", "member")
SHORTEST_PASSWORD = 8


@dataclass(frozen=True)
class Settings:
    data: Path
    prefix: str = "/"
    passwords: dict[str, str] = field(default_factory=dict, repr=False)  # by role
    proxies: tuple[IPv4Network | IPv6Network, ...] = ()
    user_header: str = ""
    role_header: str = ""

    def __post_init__(self) -> None:
        if not re.fullmatch(r"/([\w.~-]+/)*", self.prefix):
            raise InputError("SHORTLIST_PREFIX must be a path such as /shortlist/.")
        if any(len(password) < SHORTEST_PASSWORD for password in self.passwords.values()):
            raise InputError(f"A password must have at least {SHORTEST_PASSWORD} characters.")
        if len(set(self.passwords.values())) < len(self.passwords):
            raise InputError("The analyst's and the member's passwords must differ.")
        if self.user_header and not self.proxies:
            raise InputError("SHORTLIST_USER_HEADER needs SHORTLIST_PROXY, the address that may send it.")

    @classmethod
    def from_environment(cls) -> Settings:
        def variable(name: str) -> str:
            return os.environ.get(f"SHORTLIST_{name}", "")

        try:
            proxies = tuple(ip_network(address) for address in variable("PROXY").replace(",", " ").split())
        except ValueError as error:
            raise InputError(f"SHORTLIST_PROXY must list addresses or networks: {error}.") from error
        return cls(
            data=Path(variable("DATA") or user_data_path("shortlist")).resolve(),
            prefix=f"/{variable('PREFIX').strip('/')}/".replace("//", "/"),
            passwords={
                role: password for role in ROLES if (password := variable(f"{role.upper()}_PASSWORD"))
            },
            proxies=proxies,
            user_header=variable("USER_HEADER"),
            role_header=variable("ROLE_HEADER"),
        )
