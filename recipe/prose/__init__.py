"""Short labelled documents in the prose of news, business, obituaries and e-mail, made from templates.

The templates and their labels are model-written, and the people and organisations in them are invented.
Real and invented places fill the slots at random, so what the documents say of them is not true.
"""
