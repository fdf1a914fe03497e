import pytest

from memory.redaction import redact

# Joined here, so that no scanner takes this file for a leak.
TAIL = "a1B2c3D4" * 5


@pytest.mark.parametrize(
    ("before", "secret", "after"),
    [
        *(
            ("Use ", prefix + TAIL, " for now.")
            for prefix in ("sk-", "sk-ant-api03-", "ghp_", "xoxb-", "soul_", "hf_")
        ),
        ("id ", "AKIA" + "ABCD1234" * 2, ""),
        ("", f"eyJ{TAIL}.{TAIL}.{TAIL}", ""),
        ("Authorization: Bearer ", TAIL, ""),
        (
            "It is\n",
            f"-----BEGIN RSA {'PRIVATE'} KEY-----\n{TAIL}\n-----END RSA PRIVATE KEY-----",
            "\nthanks",
        ),
        ("postgres://app:", "p@ss", "@db.example/app"),
        ("My password is ", "hunter2", " and I live in Porto."),
        ("my password is ", "swordfish", "."),
        ("The wifi password for the office is now ", "Tr0ub4dor&3", ", by the way"),
        ("Her passphrase was ", '"correct horse battery"', " once"),
        ("I changed my password to ", "S3cret!x", " today"),
        ("log in with password ", "hunter22", " please"),
        ("password: ", "letmein", ""),
        ("DB_PASSWORD=", "letmein", "\nDEBUG=1"),
        ('{"api_key": ', '"abcd1234efgh"', "}"),
        ("AWS_SECRET_ACCESS_KEY=", "wJalrXUtnFEMI/K7MDENG/bPxRfiCY", ""),
        ("The API key is ", TAIL, "."),
        ("My PIN is ", "4821", "."),
        ("我的密码是", "hunter2", "，别忘了"),
    ],
)
def test_a_secret_is_replaced_by_a_mark_and_the_rest_is_kept(before, secret, after):
    redacted = redact(before + secret + after)
    assert redacted in [f"{before}[redacted {kind}]{after}" for kind in ("key", "password", "private key")]
    assert redact(redacted) == redacted


@pytest.mark.parametrize(
    "text",
    [
        "The password is on the fridge.",
        "Her password is weak.",
        "My password was changed.",
        "She uses a password manager.",
        "The password reset takes 10 minutes.",
        "The secret is patience.",
        "Secret: consistency",
        "The token limit is 128000.",
        "The pin is red, and I was spinning 2023 records.",
        "Commit 3f786850e387550fdab836ed7e6dc881de23001b fixed the task-runner-configuration.",
        "We use sk-learn-compatible-estimators at https://example.org:8443/a@b.",
    ],
)
def test_talk_about_secrets_is_left_alone(text):
    assert redact(text) == text
