"""The policy as pure logic. Nothing here opens a connection."""

from ipaddress import IPv4Address, ip_network

import pytest
from hypothesis import given
from hypothesis import strategies as st

from runjury_models.http.policy import AddressPolicy

EVERYTHING = AddressPolicy([ip_network("0.0.0.0/0"), ip_network("::/0")], allow_private=True)


@pytest.mark.parametrize(
    "address",
    ["169.254.1.1", "fe80::1", "fe80::1%eth0", "::ffff:169.254.1.1", "64:ff9b::a9fe:101", "2002:a9fe:101::",
     "::169.254.1.1", "::ffff:0:169.254.1.1", "64:ff9b:1::a9fe:101"],
)  # fmt: skip
def test_link_local_is_refused_whatever_is_allowed(address):
    assert "link-local" in EVERYTHING.refusal(address)


@pytest.mark.parametrize(
    "address",
    ["127.0.0.1", "::1", "10.1.2.3", "172.16.0.1", "192.168.1.1", "100.64.0.1", "0.0.0.0", "::", "fd00::1", "fec0::1",
     "::ffff:127.0.0.1", "::127.0.0.1", "224.0.0.1"],
)  # fmt: skip
def test_what_is_not_public_needs_permission_and_the_refusal_names_the_setting(address):
    assert "RUNJURY_ALLOWED_NETWORKS" in AddressPolicy().refusal(address)
    assert AddressPolicy(allow_private=True).refusal(address) is None


@pytest.mark.parametrize("address", ["93.184.216.34", "2606:2800:220:1::1", "::ffff:93.184.216.34"])
def test_a_public_address_is_allowed(address):
    assert AddressPolicy().refusal(address) is None


def test_a_listed_network_allows_only_itself():
    policy = AddressPolicy([ip_network("10.1.0.0/16"), ip_network("fd00::/64")])
    addresses = ["10.1.2.3", "10.2.0.1", "fd00::5", "fd01::5", "127.0.0.1"]
    assert [address for address in addresses if not policy.refusal(address)] == ["10.1.2.3", "fd00::5"]


@given(st.ip_addresses(v=4))
def test_an_ipv4_address_gets_the_same_verdict_in_ipv6_clothing(address: IPv4Address):
    policy = AddressPolicy([ip_network("10.0.0.0/8")])
    assert policy.refusal(f"::ffff:{address}") == policy.refusal(f"64:ff9b::{address}") == policy.refusal(str(address))
