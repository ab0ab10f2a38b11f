"""Attributes that remember their documentation, so that the rule reference can be made from them."""

def attribute(kind, doc, **kwargs):
    """Describes an attribute.

    Args:
      kind: the name of a function of `attr`.
      doc: what it means.
      **kwargs: for that function.

    Returns:
      A struct for `declare` and for the rule reference.
    """
    return struct(kind = kind, doc = doc, options = kwargs)

def declare(attributes):
    return {name: getattr(attr, it.kind)(doc = it.doc, **it.options) for name, it in attributes.items()}
