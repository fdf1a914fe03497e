from inference import encryption

# "sk-stored", as release 0.2.0 encrypts it under the secret key below.
STORED = (
    "gAAAAABrNOiwhzFnffKiR1sySdzsDUkoVXdaIlMvr1aPdxKFSTZ9KKcSwNsH-JFvUWj6HmTmKhj7YHWKKN_HObA1W3Rf30RlDA=="
)


def test_a_value_that_release_0_2_0_encrypted_is_read_under_the_same_secret_key_only(settings):
    settings.SECRET_KEY = "a secret key for this test"
    assert encryption.decrypt(STORED) == "sk-stored"
    settings.SECRET_KEY = "another secret key"
    assert encryption.decrypt(STORED) is None
