import pytest
from django.test import Client

from identity.accounts import accounts
from identity.errors import Conflict
from identity.models import User
from tests.conftest import PASSWORD, person, signed_in

pytestmark = pytest.mark.django_db


def sign_in(name, password=PASSWORD):
    """Return the name of the account that was reached, or else the status."""
    answer = Client().post("/sign-in/", {"username": name, "password": password})
    return answer.wsgi_request.user.username or answer.status_code


@pytest.mark.parametrize(
    ("name", "typed"),
    [
        ("Dana", "dana"),
        ("dana", " DANA "),
        ("Émile", "e\u0301MILE"),
        ("Strauß", "STRAUSS"),
        ("Νίκος", "ΝΊΚΟΣ"),
    ],
)
def test_a_name_is_the_same_in_any_case(name, typed, admin):
    user = person(name).user
    assert sign_in(typed) == name
    assert accounts.find_or_create(typed.strip()) == (user, False)
    form = {"username": typed, "password1": PASSWORD, "password2": PASSWORD}
    assert "is taken" in Client().post(accounts.create_invitation_link(admin), form).text


@pytest.mark.parametrize("exists", [True, False])
def test_every_spelling_counts_toward_one_lockout_whether_or_not_the_account_exists(exists):
    if exists:
        person("Dana")
    for name in ("dana", "Dana", "DANA", "dAna", "daNa"):
        sign_in(name, "wrong")
    assert sign_in("Dana") == sign_in("danA") == 429


def test_two_accounts_that_differ_by_case_each_keep_their_exact_name():
    upper, lower = person("Dana").user, person("dana").user
    assert (sign_in("Dana"), sign_in("dana")) == ("Dana", "dana")
    assert (accounts.get("Dana"), accounts.get("dana")) == (upper, lower)
    with pytest.raises(Conflict):
        accounts.find_or_create("DANA")


def test_signing_in_to_one_of_two_such_accounts_gives_no_more_guesses_at_the_other():
    person("Dana"), person("dana")
    for _ in range(5):
        sign_in("Dana", "wrong")
        assert sign_in("dana") == "dana"
    assert sign_in("Dana") == 429


def test_an_admin_changes_the_case_of_a_name_but_not_to_that_of_another(admin, owner, outsider):
    def rename(user, name):
        form = {"username": name, "is_active": "on"}
        return signed_in(admin).post(f"/admin/identity/user/{user.pk}/change/", form)

    assert "is taken" in rename(owner.user, "OTTO").text
    with pytest.raises(Conflict):
        accounts.rename(admin, owner.user, "OTTO")
    assert rename(owner.user, "Olive").status_code == 302
    assert rename(person("Otto").user, "Otto").status_code == 302
    assert sorted(User.objects.values_list("username", flat=True)) == ["Olive", "Otto", "ada", "otto"]
