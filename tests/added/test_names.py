"""The names of added schemes, and how they are selected. Nothing is built."""

from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from added import toys, trees
from kembench.catalogue.external import argument, submission
from kembench.catalogue.selection import Selection
from kembench.util.errors import UsageError
from support import kembench


@pytest.fixture(scope="module")
def root(tmp_path_factory):
    root = tmp_path_factory.mktemp("trees")
    for make in (trees.kpqclean, trees.supercop, trees.package):
        make(root / make.__name__)
    toys.pqclean(root / "pqclean/crypto_kem/saber")
    toys.pqclean(root / "pqclean/crypto_kem/toy32")
    for name in ("Reference_Implementation_KEM", "AVX_Implementation_KEM"):
        toys.write(toys.bare(root / "lone" / name), {"api.h": '#define CRYPTO_ALGNAME "Lone 1"\n'})
    toys.bare(root / "deep/Reference_Implementation/crypto_kem/inner")
    toys.bare(root / "my-implementation/ref")
    toys.bare(root / "repository/ref")
    toys.bare(root / "repository/Additional_Implementations/avx2")
    return root


def added(root, *folders, **options):
    chosen = Selection(added=[root / each for each in folders], **options).resolve()
    return {f"{each.scheme} {each.name}": each for each in chosen if each.external}


@pytest.mark.parametrize(
    ("folder", "names"),
    [
        ("package", ["toy32 ref", "toy32 opt", "toy32 avx2", "toy-level5 ref"]),
        ("package/Optimized_Implementation", ["toy32 opt"]),
        ("package/Optimized_Implementation/crypto_kem/toy32", ["toy32 ref"]),
        ("lone", ["Lone-1 ref", "Lone-1 avx2"]),
        ("my-implementation", ["my-implementation ref"]),
        ("repository", ["repository ref"]),
        ("lone:name=mine", ["mine ref", "mine avx2"]),
        (
            "supercop",
            ["product ref", "sorted author-ref", "sorted refusing", "toy ref", "toy-encrypt ref"],
        ),
        ("supercop/crypto_sign", ["toy ref"]),
        ("supercop/crypto_kem/sorted/refusing", ["sorted refusing"]),
        ("kpqclean/crypto_kem/(round2)TOY+1/clean", ["round2-TOY+1 clean"]),
        ("pqclean/crypto_kem/toy32", ["toy32 clean", "toy32 opt", "toy32 aarch64"]),
    ],
)
def test_names(root, folder, names):
    assert sorted(added(root, folder)) == sorted(names)


@pytest.mark.parametrize(
    ("folder", "name"),
    [
        ("lone", "Lone-1 avx2"),
        ("lone/AVX_Implementation_KEM", "Lone-1 avx2"),
        ("deep", "inner ref"),
        ("supercop/crypto_kem/sorted/refusing", "sorted refusing"),
    ],
)
def test_a_folder_is_selected_by_the_name_that_its_tree_gives_it(root, folder, name):
    scheme, implementation = name.split()
    assert list(added(root, folder, kems=[scheme], implementations=[implementation])) == [name]


def test_options_choose_among_the_schemes_of_a_tree(root):
    def schemes(*folders, **options):
        return {each.scheme for each in added(root, *folders, **options).values()}

    assert schemes("kpqclean", "package", kems=["toy+*"], sigs=["att*"]) == {
        "TOY+1",
        "TOY+1-90s",
        "attached",
    }
    assert schemes("pqclean", "deep", kems=["saber"]) == {"saber-added", "inner"}
    assert schemes("supercop", kems=["ml-kem-768"]) == {"product", "sorted", "toy-encrypt"}
    assert schemes("supercop", "package", kems=["package"]) == {"toy32", "toy-level5"}
    assert schemes("package", implementations=["avx2"]) == {"toy32"}
    assert schemes("package", categories=["5"]) == {"toy-level5"}


def test_claims_come_from_the_tree_or_from_the_option(root, tmp_path):
    assert added(root, "pqclean")["toy32 opt"].info.category == 3
    assert added(root, "supercop")["sorted refusing"].info.security == "CPA"
    claimed = toys.bare(tmp_path / "crypto_kem/claimed/ref").parent
    (claimed / "goal-indcca2").touch()
    assert added(tmp_path, "crypto_kem/claimed")["claimed ref"].info.security == "CCA"
    assert added(root, "supercop")["toy ref"].info.primitive == "sign"
    given = added(root, "pqclean/crypto_kem/toy32: Level = 5, category_note=a, b ,")["toy32 opt"]
    assert (given.info.category, given.info.category_note) == (5, "a, b")
    assert given.spec().kats
    meta = toys.write(tmp_path, {"mine.yml": trees.TABLE_META}) / "mine.yml"
    outside = added(root, f"kpqclean/crypto_kem/unfilled:meta={meta}")["unfilled clean"]
    assert outside.external().calls.setup == "fill(&table);"


@pytest.mark.parametrize(
    ("value", "message"),
    [
        ("package:name=x", "holds several schemes. Give name= with the folder of one"),
        ("lone:category=9", "--add: key 'category' cannot be '9'"),
        ("lone:catagory=3", "Did you mean 'category'?"),
        ("lone:category=1,category=2", "'category' is given twice"),
        ("lone:3", "DIR:category=3,name=mykem"),
        ("absent:category=3", "absent: no such folder"),
        ("lone:meta=absent.yml", "is not a file"),
    ],
)
def test_a_wrong_setting_is_refused(root, value, message):
    with pytest.raises(UsageError) as error:
        added(root, value)
    assert message in str(error.value)


def test_a_folder_whose_name_looks_like_a_setting(tmp_path):
    folder = toys.bare(tmp_path / "a:name=b")
    assert argument.parse(folder) == argument.Argument(folder)
    assert argument.parse(Path(f"{folder}:name=c")) == argument.Argument(folder, name="c")


@given(
    st.lists(st.sampled_from(["avx2", "kem", "x_ref", "_", "Cat 3", "é", "Optimised"]), max_size=4)
)
def test_any_path_in_a_package_names_an_implementation(parts):
    place = submission.place(["Additional_Implementations", *parts])
    assert place.implementation
    assert place.category == (3 if "Cat 3" in parts else None)


def test_list_shows_a_tree_without_a_compiler(root):
    done = kembench("list", "--add", root / "kpqclean", env={"CC": "absent"})
    assert done.returncode == 0, done.stderr
    assert {"TOY+1", "bad-meta", "toy-sig"} <= set(done.stdout.split())
