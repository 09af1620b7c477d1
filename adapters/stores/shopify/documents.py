"""Every GraphQL document that is sent.

Page sizes multiply, and a query may cost 1,000 points. So a page brings only the start of each
order's items or product's variants, and the few that have more are asked for the rest.
"""

_ITEMS = """
fragment Items on LineItemConnection {
  nodes { name quantity currentQuantity originalUnitPriceSet { shopMoney { amount } } }
  pageInfo { hasNextPage endCursor }
}"""

_ORDER = """
fragment Facts on Order {
  id legacyResourceId name confirmationNumber phone createdAt updatedAt cancelledAt closed
  note tags customAttributes { key value }
  displayFinancialStatus displayFulfillmentStatus returnStatus paymentGatewayNames
  subtotalPriceSet { shopMoney { amount } }
  currentSubtotalPriceSet { shopMoney { amount } }
  totalPriceSet { shopMoney { amount } }
  totalShippingPriceSet { shopMoney { amount } }
  currentTotalPriceSet { shopMoney { amount } }
  currentShippingPriceSet { shopMoney { amount } }
  totalOutstandingSet { shopMoney { amount } }
  shippingAddress { name phone address1 address2 city provinceCode countryCodeV2 }
  billingAddress { name phone }
  fulfillments {
    status displayStatus deliveredAt estimatedDeliveryAt trackingInfo { company number }
  }
  lineItems(first: 6) { ...Items }
}"""

_VARIANTS = """
fragment Variants on ProductVariantConnection {
  nodes {
    legacyResourceId title sku price compareAtPrice
    inventoryQuantity inventoryPolicy inventoryItem { tracked }
    media(first: 1) { ...Photos }
  }
  pageInfo { hasNextPage endCursor }
}
fragment Photos on MediaConnection {
  nodes {
    mediaContentType
    preview { image { url(transform: { maxWidth: 1280, preferredContentType: JPG }) } }
  }
}"""

_PRODUCT = """
fragment Facts on Product {
  id legacyResourceId title descriptionHtml productType tags status publishedAt onlineStoreUrl
  category { name }
  media(first: 5) { ...Photos }
  metafields(first: 12, namespace: "custom") {
    nodes { type value definition { name access { storefront } } }
  }
  variants(first: 10) { ...Variants }
}"""

ORDER = (
    """
query ($id: ID!) { shop { currencyCode } order(id: $id) { ...Facts } }"""
    + _ORDER
    + _ITEMS
)

# By time of change, so that one which changes during the listing comes again at the end.
ORDERS = (
    """
query ($filter: String, $after: String) {
  shop { currencyCode }
  total: ordersCount(query: $filter, limit: null) { count }
  page: orders(first: 20, after: $after, query: $filter, sortKey: UPDATED_AT) {
    nodes { ...Facts }
    pageInfo { hasNextPage endCursor }
  }
}"""
    + _ORDER
    + _ITEMS
)

MORE_ITEMS = (
    """
query ($id: ID!, $after: String) {
  owner: order(id: $id) { page: lineItems(first: 100, after: $after) { ...Items } }
}"""
    + _ITEMS
)

PRODUCT = (
    """
query ($id: ID!) { shop { currencyCode } product(id: $id) { ...Facts } }"""
    + _PRODUCT
    + _VARIANTS
)

PRODUCTS = (
    """
query ($filter: String, $after: String) {
  shop { currencyCode }
  total: productsCount(query: $filter, limit: null) { count }
  page: products(first: 7, after: $after, query: $filter, sortKey: UPDATED_AT) {
    nodes { ...Facts }
    pageInfo { hasNextPage endCursor }
  }
}"""
    + _PRODUCT
    + _VARIANTS
)

MORE_VARIANTS = (
    """
query ($id: ID!, $after: String) {
  owner: product(id: $id) { page: variants(first: 100, after: $after) { ...Variants } }
}"""
    + _VARIANTS
)

RECIPIENT = """
query ($id: ID!) { order(id: $id) { shippingAddress { firstName lastName company phone } } }"""

NOTE = "query ($id: ID!) { order(id: $id) { note } }"

UPDATE = """
mutation ($input: OrderInput!) { result: orderUpdate(input: $input) { userErrors { message } } }"""

# With no `refundMethod`, nothing is refunded.
CANCEL = """
mutation ($id: ID!) {
  result: orderCancel(orderId: $id, reason: CUSTOMER, restock: true, notifyCustomer: false) {
    job { id done }
    userErrors: orderCancelUserErrors { message }
  }
}"""

JOB = "query ($id: ID!) { job(id: $id) { id done } }"

SUBSCRIPTIONS = """
query ($uri: String!) { webhookSubscriptions(first: 100, uri: $uri) { nodes { topic } } }"""

SUBSCRIBE = """
mutation ($topic: WebhookSubscriptionTopic!, $uri: String!) {
  result: webhookSubscriptionCreate(topic: $topic, webhookSubscription: { uri: $uri }) {
    userErrors { message }
  }
}"""

ACCESS = "{ shop { name currencyCode } currentAppInstallation { accessScopes { handle } } }"

PHONES = """
{
  orders(first: 20, sortKey: CREATED_AT, reverse: true) {
    nodes { phone shippingAddress { phone } billingAddress { phone } }
  }
}"""
