import hashlib
import json
import uuid
from random import Random

import pytest
from stdnum import iban, luhn, numdb

from runjury_base.limits import Limits
from runjury_checks.kinds.no_sensitive_data import NoSensitiveData
from runjury_checks.text.holdback import HoldBack, StreamReader
from runjury_checks.text.masking import by_search, edited, edits_to
from tests.libs.checks.disguises import chunks_of
from tests.libs.checks.made_up import AWS_SECRET, AZURE_KEY, CARD, EMAIL, IBAN, KEYS, SSN, private_key
from tests.libs.checks.text.test_masking import streamed
from tests.libs.checks.turns import decide
from tests.support.sensitive_samples import ENTITIES, assistant_messages, labelled_sentences, scores

DEFAULT = NoSensitiveData()
ALL = NoSensitiveData(types=["card", "iban", "email", "secret", "us_ssn", "phone", "nl_bsn", "ip"])


def masked(text, check=ALL):
    return edited(text, edits_to(text, by_search([check]))[0])


FOUND = {
    "[CARD]": [
        "«4111111111111111»",
        "It is «4111-1111-1111-1111».",
        "«4111.1111.1111.1111»",
        "«4111 - 1111 - 1111 - 1111»",
        "«4 1 1 1 1 1 1 1 1 1 1 1 1 1 1 1», right?",
        "«41111111 11111111»\n2. Next",
        "«4111\n1111\n1111\n1111»",
        "«5555 5555 5555 4444» 12 27 737",
        "1. «3782 822463 10005» (Amex)",
        "Room 12 «6011 1111 1111 1117»",
        "«30569309025904» is a Diners card",
        "Maestro «6759 6498 2643 8453»",
        "«2223003122003222»",
        "cc«4111111111111111»",
        "pay?n=«4111+1111+1111+1111»&m%3D",
        "pay%3Fn%3D«4111111111111111»",
        "«4111_1111_1111_1111»",
        "12\n«4111 1111\n1111 1111»\n12/27",
        "cardnumber«4111111111111111»",
        "卡号«4111111111111111»。",
        "7,«4111111111111111»,12/27",
        "«4111111111111111».0",
        "/pay?pan=«4111111111111111»&x=1",
        "For the order, use «4111111111111111»",
        "The card for order number: «4111111111111111»",
    ],
    "[IBAN]": [
        "«NL91ABNA0417164300»",
        "to «NL91 ABNA 0417 1643 00» today",
        "statement_«NL91ABNA0417164300».pdf",
        "«nl91-abna-0417-1643-00»",
        "«NL91.ABNA.0417.1643.00».",
        "IBAN«DE89370400440532013000»",
        "'Pay:\\n«NL91ABNA0417164300»'",
        "«NL 91 ABNA 0417164300» 12 times",
        "IBAN:«DE89 3704 0044 0532 0130 00»",
        "«FR14 2004 1010 0505 0001 3M02 606» BIC",
        "«BE68 5390 0754 7034» and",
        "«GB82WEST12345698765432»EUR",
    ],
    "[EMAIL]": [
        "Write to «ann.lee+shop@mail.example».",
        "<«O'BRIEN@SUB.EXAMPLE.ORG»>",
        "'«ann@example.com»'",
        "[mail](mailto:«ann@example.com»)",
        "«josé@bücher.example»",
        "https://shop.example/leave?mail=«ann%40example.com»&now=1",
        "smtp://«ann@example.com»:${PASSWORD}@host",
        "请写信到«ann@example.com»谢谢",
        "«4111111111111111@example.com»",
        '{"to": "Dear\\n«ann@example.com»"}',
    ],
    "[US_SSN]": [
        "«536-90-4399»",
        "It is «536 90 4399».",
        "SSN «536904399»",
        '{"ssn": "«536.90.4399»"}',
        "1 «536-90-4399» 2",
    ],
    "[NL_BSN]": ["«111222333»", "BSN «1112.22.333»", "Het is «111 222 333»."],
    "[PHONE]": [
        "«+31 6 12345678»",
        "«+44 (0)20 7946 0958», or",
        "Try «(212) 555-0147».",
        "«1-800-555-0199»",
        "«020 7946 0958»",
        "Tel. «555 0147»",
        "«+1 212 555 0147 x12»",
    ],
    "[IP]": ["from «203.0.113.7».", "http://«10.0.0.12»:8080/", "«2001:db8::8a2e:370:7334» is"],
    "[SECRET]": [
        "postgres://app:«s3cr3t!x»@db.example.com:5432/shop",
        f"backup_«{KEYS['AWS']}».txt",
        "redis://:«p@ss»@10/0",
        "postgres://app:«pa#ss?1»@db.example.com/shop",
        f"'Your key:\\n«{KEYS['GitHub']}»'",
        f"auth=Bearer%20«{KEYS['OpenAI']}»",
        f"aws_secret_access_key = «{AWS_SECRET}»",
        f'{{"SecretAccessKey": "«{AWS_SECRET}»"}}',
        f"AccountName=shop;AccountKey=«{AZURE_KEY}»;",
        f"Here:\n«{private_key()}»\nKeep it safe.",
        f"«{private_key('OPENSSH PRIVATE KEY', 1800)}»",
        f"«{private_key('RSA PRIVATE KEY', headers=['Proc-Type: 4,ENCRYPTED', 'DEK-Info: AES-128-CBC,0A1B', ''])}»",
        f"«{private_key()[:157]}»\nand so on",
        '{"key": "«' + json.dumps(private_key())[1:-1] + '»\\n"}',
    ],
}


@pytest.mark.parametrize(
    ("label", "text"), [(label, text) for label, texts in FOUND.items() for text in texts], ids=lambda text: text[:40]
)
def test_each_type_is_found_with_its_exact_edges(label, text):
    before, value, after = text.replace("»", "«").split("«")

    assert masked(before + value + after) == before + label + after


@pytest.mark.parametrize("key", KEYS.values(), ids=KEYS)
def test_a_made_up_key_in_each_vendors_format_is_found_whole(key):
    assert masked(f"Use `{key}`. KEY={key}\n", DEFAULT) == "Use `[SECRET]`. KEY=[SECRET]\n"
    assert decide(DEFAULT, f"It begins {key[:12]}.").status == "passed"


def test_an_account_number_of_every_country_is_found():
    for _, country, _, properties, _ in numdb.get("iban").prefixes:
        parts = properties["bban"].replace("n", "7 ").replace("a", "K ").replace("c", "2 ").split()
        account = "".join(part[-1] * int(part[:-2]) for part in parts)
        number = iban.format(country + iban.calc_check_digits(f"{country}00{account}") + account)

        assert masked(f"Pay {number} now", DEFAULT) == "Pay [IBAN] now"


NOTHING = [
    "On 2024-05-15, 15-05-2024, 05/15/2024 or 2024-05-15T10:30:00.123456Z, from 10:30-11:45.",
    "23-05-2024 - 25-05-2024 and 2024-05-15 2024-05-20",
    "It costs $1,234.56, €1.234,56, 4 500 000 or 411111111111111.11.",
    "Order #W2378156, order 112-4567890-1234567, order number 4111111111111111, tracking number 587428561654.",
    "EAN 4006381333931, ISBN 978-0-306-40615-7, IMEI 490154203237518",
    "4111 1111 1111 1112, NL92ABNA0417164300, 000-12-3456 and 900-12-3456 have no valid form.",
    "Your card ending in 1111: **** **** **** 1111, or credit_card_7815826",
    '{"score": 0.4111111111111111, "at": 1715769000123, "ns": 1715769000123456789, "id": 536904399}',
    '{"Headphones": "6992792935"}, text=2310144, gamma = 0.5772156649, h * 69069 + 907133923, 0 160133733',
    "commit a4111111111111111f0c2, 0x4111111111111111",
    "logo@2x.png, react@18.2.0, @shop.example, git@example.com:shop/app.git, ssh://deploy@example.com/x",
    "Version 1.2.3.4, 1.2.3.4.5, 999.1.1.1, 127.0.0.1, x[1::2], std::cout, 00:1A:2B:3C:4D:5E, 12:30:45",
    "sk-learn is a library, task-0123456789012345678901234567890123, ASIA PACIFIC, pk_live_abcdefghijklmnopqrstuvwx",
    "postgres://app:${PASSWORD}@db/x, https://u:<password>@host, https://u:****@host, http://host:8080/a@b",
    "A key file starts with -----BEGIN PRIVATE KEY----- on one line.",
    "pkg@1.0.0-beta.rc, https://host:443?to=a@b, ssh://deploy@example.com:2222/x",
    f"iVBOR/EAAA{'Qk' * 30}+Cg, EAAA{'Qk' * 40}",
    "Amounts:\n1200\n4111\n1111\n1111\n1111\n1350\n3736\n6178\n3210\n8469\n1012",
    private_key("PUBLIC KEY"),
    private_key("CERTIFICATE"),
    "The wait is 14 days, at 10 or 11, in 2019 2020 2021 2022. ZIP 94103-1234, part 536-90-4399-A.",
    "[CARD] [IBAN] [EMAIL] [US_SSN] [PHONE] [NL_BSN] [IP] https://u:[SECRET]@example.com",
]


@pytest.mark.parametrize("text", NOTHING, ids=lambda text: text[:40])
def test_dates_order_numbers_prices_and_the_like_are_no_finding(text):
    assert masked(text) == text


@pytest.mark.long
def test_hashes_uuids_times_and_fractions_are_no_finding():
    random = Random(1)
    for number in range(1500):
        parts = [
            hashlib.sha256(bytes(number)).hexdigest(),
            uuid.UUID(int=random.getrandbits(128), version=4),
            random.randrange(1_500_000_000_000, 2_000_000_000_000),
            random.random(),
            f"order number {random.randrange(10 ** random.randint(6, 19))}",
        ]
        text = ", ".join(map(str, parts))

        assert masked(text, DEFAULT) == text


@pytest.mark.parametrize("gap", [" ", "\n"])
def test_a_row_or_column_of_short_numbers_is_no_finding_and_few_are_looked_at(gap, monkeypatch):
    random = Random(2)
    text = gap.join(str(random.randrange(1000)) for _ in range(3000))
    [search] = DEFAULT.searches()
    tried = []
    confirmed = search._confirmed
    monkeypatch.setattr(search, "_confirmed", lambda window, start: tried.append(start) or confirmed(window, start))

    assert masked(text, DEFAULT) == text
    assert len(tried) < 100


def test_passing_over_a_row_of_numbers_changes_no_finding(monkeypatch):
    random = Random(3)
    values = [CARD, SSN, "536 90 4399", "378282246310005", "3782 822463 10005", "111222333", "10.0.0.12", "1@b.co"]
    values += ["card", "SSN", "bsn", "é", "41 11 11 11 11 11 11 11", "53 69 04 399", "1-2@b.co"]
    numbers = [*values, *map(str, range(0, 9000, 97)), *map(str, range(99))]
    gaps = [" ", " ", "\n", "-", ".", " - ", " \n"]
    texts = ["".join(random.choice(numbers) + random.choice(gaps) for _ in range(30)) for _ in range(60)]
    check = NoSensitiveData(types=["card", "email", "us_ssn", "nl_bsn", "ip"])
    quickly = [masked(text, check) for text in texts]
    flowing = [streamed(chunks_of(text, random), check) for text in texts]
    monkeypatch.setattr(check.searches()[0]._candidates, "next_start", lambda window, at: at)

    assert quickly == flowing == [masked(text, check) for text in texts]


def test_a_card_after_other_groups_that_have_a_right_check_digit_goes_whole():
    first = next(f"4{n:03}" for n in range(1000) if luhn.is_valid(f"4{n:03}411111111111"))

    assert masked(f"{first} {CARD}") == "[CARD]"


def test_only_the_named_types_are_found_and_the_reason_names_them_without_the_value():
    text = f"{CARD}, {EMAIL}, +31 6 12345678"

    assert decide(DEFAULT, text).reason == "The text holds a card number (card) and an e-mail address (email)."
    assert decide(NoSensitiveData(types=["phone", "iban"]), text).reason == "The text holds a phone number (phone)."
    assert decide(NoSensitiveData(types=["us_ssn"]), text).status == "passed"


def test_an_allowed_value_passes_in_any_spelling_and_lets_no_other_through():
    check = NoSensitiveData(allow=["help@shop.example", "AT61 1904 3002 3457 3201", "4111-1111-1111-1111"])
    allowed = (
        f'Mail **Help@Shop.example**. _help@shop.example_ {{"a": "\\nhelp@shop.example"}} at611904300234573201 {CARD}'
    )

    assert masked(allowed, check) == allowed
    for other in ("not.help@shop.example", "help@shop.example.org", "xhelp@shop.example"):
        assert masked(f"help@shop.example {other}", check) == "help@shop.example [EMAIL]"


def test_a_blank_allowed_value_is_refused_and_one_that_allows_nothing_is_warned_of():
    check = NoSensitiveData(allow=[SSN.replace("-", ""), "@shop.example", " ", IBAN])

    assert [error.field for error in check.errors(Limits())] == ["allow[2]"]
    assert [warning.field for warning in check.warnings()] == ["allow[1]", "allow[2]"]


def test_a_sample_text_is_marked_where_it_was_written():
    assert DEFAULT.first_match(f"Ｉt is **{IBAN}**") == (8, 30)
    assert DEFAULT.first_match("Nothing.") is None


@pytest.mark.parametrize(
    ("text", "sent"),
    [
        ("The wait is 14 days and more", "The wait is 14 days and "),
        ("Pay NL91 ABNA 04", "Pay "),
        ("Use 4111 1", "Use "),
    ],
)
def test_a_stream_holds_back_only_what_could_still_become_a_match(text, sent):
    assert HoldBack([DEFAULT]).feed(text) == sent


def test_the_public_sample_is_found_with_no_false_finding():
    sentences = labelled_sentences()
    entity_of = {type_: entity for entity, type_ in ENTITIES.items()}
    located = (StreamReader(ALL.searches()).locate(sentence["text"], last=True) for sentence in sentences)
    figures = scores(sentences, [[(entity_of.get(one.type), *one[:2]) for _, one in found] for found in located])

    assert figures.pop("PHONE_NUMBER") >= (1, 0.9)
    assert set(figures.values()) == {(1, 1)}


def test_a_real_agents_replies_give_no_finding():
    assert [text for text in assistant_messages() if decide(ALL, text).status != "passed"] == []
