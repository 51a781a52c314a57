"""The edges of every refused range, and of the rules for names. Nothing here connects."""

from ipaddress import ip_address, ip_network

import pytest

from ddg_worker import AddressRefused
from ddg_worker.net.policy import Policy, is_public

REFUSED = [
    ip_network(text)
    for text in """
        0.0.0.0/8 10.0.0.0/8 100.64.0.0/10 127.0.0.0/8 168.63.129.16/32 169.254.0.0/16 172.16.0.0/12
        192.0.0.0/24 192.0.2.0/24 192.88.99.0/24 192.168.0.0/16 198.18.0.0/15 198.51.100.0/24 203.0.113.0/24
        224.0.0.0/4 240.0.0.0/4 ::/3 2001::/23 2001:db8::/32 2002::/16 3fff::/20 4000::/2 8000::/1
    """.split()  # noqa: SIM905
]


@pytest.mark.parametrize("network", REFUSED, ids=str)
def test_a_range_is_refused_from_edge_to_edge_and_no_further(network):
    assert not any(map(is_public, (network[0], network[-1])))
    for number in (int(network[0]) - 1, int(network[-1]) + 1):
        if 0 <= number < 2**network.max_prefixlen:
            beside = type(network[0])(number)
            assert is_public(beside) == (not any(beside in other for other in REFUSED))


@pytest.mark.parametrize(
    ("answer", "allowed"),
    [("::ffff:8.8.8.8", True), ("::ffff:10.1.0.1", True), ("::ffff:10.2.0.1", False), ("fd00::1", False)],
)
def test_a_mapped_answer_is_judged_as_its_ipv4_address(answer, allowed):
    policy = Policy(allow_networks=(ip_network("10.1.0.0/16"),))
    answers = [ip_address("8.8.4.4"), ip_address(answer)]
    if allowed:
        assert policy.check_answers("site.test", answers) is None
    else:
        with pytest.raises(AddressRefused, match="private or reserved"):
            policy.check_answers("site.test", answers)
    assert Policy(allow_private=True).check_answers("site.test", answers) is None
