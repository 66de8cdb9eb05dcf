"""Running the checker from tests."""

import json

from exact import verify


def faultless(certificate):
    """The checker's verdict, once it has accepted the certificate, in whole or in part."""
    verdict = verify(certificate)
    assert verdict.status == "holds" or verdict.uncovered, verdict.reason
    return verdict


def wholly_accepted(answer):
    assert not verify(accepted(answer).certificate).uncovered
    return answer


def accepted(answer):
    """The answer itself, once the checker has found no fault in its certificate and its explanation is written."""
    faultless(answer.certificate.to_json())
    assert answer.reason
    assert answer.explain()
    return answer


def document(answer):
    """A copy of the certificate as JSON data, free to be forged."""
    return json.loads(answer.certificate.to_json())


def rejected(certificate, because=""):
    verdict = verify(json.dumps(certificate))
    return verdict.status == "refuted" and because in verdict.reason


def forged(answer, changes):
    """The certificate with a new value at each dotted path, such as ``proof.layers.0``. ``...`` deletes one."""
    root = document(answer)
    for path, value in changes.items():
        *steps, last = path.split(".")
        node = root
        for step in steps:
            node = node[int(step) if isinstance(node, list) else step]
        key = int(last) if isinstance(node, list) else last
        if value is ...:
            del node[key]
        else:
            node[key] = value
    return root


def places(node):
    """Each container in a document with each of its keys."""
    for key, child in node.items() if isinstance(node, dict) else enumerate(node) if isinstance(node, list) else ():
        yield node, key
        yield from places(child)


def skips_nothing(answer):
    """Whether an unknown key is refused in every object of the problem."""
    root = document(answer)
    parts = [root["problem"], *(parent[key] for parent, key in places(root["problem"]))]
    for node in (part for part in parts if isinstance(part, dict)):
        node["unless"] = "1"
        if not rejected(root):
            return False
        del node["unless"]
    return True


def written(problem, answer, proof):
    """A certificate that is made by hand."""
    return {"format": "exact-certificate/1", "problem": problem, "answer": answer, "proof": proof}
