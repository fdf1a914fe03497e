import pytest

from identity.masking import mask_excerpt as redact
from textlib import secret_patterns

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
        ("DB_PASS=", "s3cr3tValue", " npm start"),
        ("export STRIPE_KEY=", "abc123def456", ""),
        ("https://example.org/?password=", "abc", "&next=/"),
        ("mysql -u root -p", "S3cretPass", " shop"),
        ("sshpass -p ", "abc", " ssh -p 22 host"),
        ("deploy --db-password ", "letmein", " --force"),
        ("curl -u bob:", "letmein", " https://example.org"),
        ("CREATE USER bob WITH PASSWORD ", "'abc'", ";"),
        ("Login is admin / ", "Xk29!pqz", ""),
        ("creds: admin/", "admin", ""),
        ("username: bob, password: ", "hunter2", ", host: db"),
        ("wifi password: ", "correct horse battery staple", "\nSee you"),
        ("password=", "correct horse battery staple", ""),
        ("The password is ", "correct horse battery staple", " and I live in Porto."),
        ("my passphrase is ", "the quick brown fox", "."),
        ("Use ", "dop_v1_" + TAIL, ""),
        ("Pay with ", "4111 1111 1111 1111", " 12/27"),
        ("Amex ", "378282246310005", "."),
        ("Log in to the NAS as admin / ", "Wint3r!sComing", ""),
        ("ssh in as deploy / ", "hunter2x", " tonight"),
        ("der Zugang ist ", "P@ssw0rd", "."),
        ("Use ", "acme_live_9fKq2LmZ7xRb4TnW8vYc3HdJ", " there."),
        ("Use ", "k9x2m4q8z1v7b3n6c5w0r2t8y4", ""),
        ("Use ", "acme_" + "0f3a9c1e" * 4, ""),
        ("It starts\n", f"-----BEGIN {'PRIVATE'} KEY-----\n{TAIL}", "\nand I cut it there."),
        ("我的密码是", "hunter2", "，别忘了"),
    ],
)
def test_a_secret_is_replaced_by_a_mark_and_the_rest_is_kept(before, secret, after):
    redacted = redact(before + secret + after)
    kinds = ("key", "password", "private key", "card number")
    assert redacted in [f"{before}[redacted {kind}]{after}" for kind in kinds]
    assert redact(redacted) == redacted


@pytest.mark.parametrize(
    "text",
    [
        "The password is on the fridge.",
        "Her password is weak.",
        "My password was changed.",
        "She uses a password manager.",
        "The password reset takes 10 minutes.",
        "The password is hashed using bcrypt.",
        "Password: must be at least 8 characters",
        "def login(user: str, password: str) -> bool:",
        'password = request.POST["password"]',
        "DB_PASS=$DB_PASS PWD=/home/me SORT_KEY=created_at first_pass=True",
        "mysql -u root -p shop",
        "Use the --password flag.",
        "Sign in with Google/GitHub.",
        "My boarding pass is BA2490X",
        "Order 4111 1111 1111 1112 came at 1700000000004.",
        "The secret is patience.",
        "Secret: consistency",
        "The token limit is 128000.",
        "The pin is red, and I was spinning 2023 records.",
        "Commit 3f786850e387550fdab836ed7e6dc881de23001b fixed the task-runner-configuration.",
        f"A key file opens with -----BEGIN RSA {'PRIVATE'} KEY----- and this one does not.",
        "password = db.Column(db.String(120))",
        "Call getUserProfileByAccountId2FromCache or test_that_2_users_share_1_account.",
        "See https://docs.example.org/d/1BxiMVs0XRA5nFMdKvBdBZjgmUUqptlbs74OgvE2upms/edit",
        "Request 123e4567-e89b-12d3-a456-426614174000 came from Bob2@Example.com.",
        "We use sk-learn-compatible-estimators at https://example.org:8443/a@b.",
    ],
)
def test_talk_about_secrets_is_left_alone(text):
    assert redact(text) == text


@pytest.mark.parametrize(
    ("text", "certain"),
    [
        ("ghp_" + TAIL, True),
        (f"-----BEGIN {'PRIVATE'} KEY-----\n{TAIL}\n-----END PRIVATE KEY-----", True),
        (
            f"-----BEGIN {'PRIVATE'} KEY----- {'and so on ' * 5} -----END PRIVATE KEY-----",
            False,
        ),
        ("The index is pk_customer_orders_by_region_2024", False),
        ("Parcel 4111 1111 1111 1111", False),
        ("The design token is primary500", False),
    ],
)
def test_only_a_format_makes_a_secret_certain(text, certain):
    assert [found.certain for found in secret_patterns.find(text)] == [certain]
