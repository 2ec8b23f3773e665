"""Which network addresses a tenant's model or endpoint may have, and how they are reached."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from ipaddress import IPv4Address, IPv4Network, IPv6Address, IPv6Network, ip_address
from pathlib import Path

_NAT64 = IPv6Network("64:ff9b::/96")
# Older and local ways to write an IPv4 address. Few networks route them, so they make no address public.
_ENDING_IN_IPV4 = [IPv6Network(prefix) for prefix in ("::/96", "::ffff:0:0:0/96", "64:ff9b:1::/48")]


@dataclass(frozen=True)
class AddressPolicy:
    allowed_networks: Sequence[IPv4Network | IPv6Network] = ()
    allow_private: bool = False
    proxy: str | None = field(default=None, repr=False)
    ca_file: Path | None = None

    def refusal(self, address: str) -> str | None:
        """Why the IP address may not be called, or None if it may.

        The words do not repeat the address: what an internal name resolves to is not a tenant's to learn.
        """
        reached = _unwrapped(ip_address(address))
        if _is_link_local(reached):
            return "its address is link-local, which is never allowed"
        if self.allow_private or _is_public(reached) or any(reached in network for network in self.allowed_networks):
            return None
        return "its address is loopback or private, and RUNJURY_ALLOWED_NETWORKS does not list it"


def is_public(address: str) -> bool:
    """Raises ValueError for what is no IP address."""
    return AddressPolicy().refusal(address) is None


def _unwrapped(address: IPv4Address | IPv6Address) -> IPv4Address | IPv6Address:
    """The IPv4 address that an IPv6 address stands for, if it stands for one."""
    if isinstance(address, IPv4Address):
        return address
    if address in _NAT64:
        return IPv4Address(address.packed[-4:])
    return address.ipv4_mapped or address.sixtofour or address


def _is_link_local(address: IPv4Address | IPv6Address) -> bool:
    ends_in_ipv4 = any(address in network for network in _ENDING_IN_IPV4)
    return IPv4Address(address.packed[-4:]).is_link_local if ends_in_ipv4 else address.is_link_local


def _is_public(address: IPv4Address | IPv6Address) -> bool:
    site_local = isinstance(address, IPv6Address) and address.is_site_local
    return address.is_global and not (address.is_reserved or address.is_multicast or site_local)
