"""The part of Shopify's Admin API that the stand-in serves, and what a query costs there."""

from graphql import FragmentSpreadNode, build_schema

# The tests check this against Shopify's own schema.
SCHEMA = build_schema("""
scalar DateTime  scalar Decimal  scalar Money  scalar URL  scalar HTML  scalar UnsignedInt64
schema { query: QueryRoot  mutation: Mutation }

type QueryRoot {
  shop: Shop!
  currentAppInstallation: AppInstallation!
  order(id: ID!): Order
  orders(first: Int, after: String, query: String, reverse: Boolean = false,
         sortKey: OrderSortKeys): OrderConnection!
  ordersCount(query: String, limit: Int = 10000): Count
  product(id: ID!): Product
  products(first: Int, after: String, query: String, sortKey: ProductSortKeys): ProductConnection!
  productsCount(query: String, limit: Int = 10000): Count
  job(id: ID!): Job
  webhookSubscriptions(first: Int, uri: String): WebhookSubscriptionConnection!
}
type Mutation {
  orderCancel(orderId: ID!, reason: OrderCancelReason!, restock: Boolean!,
              notifyCustomer: Boolean = false): OrderCancelPayload
  orderUpdate(input: OrderInput!): OrderUpdatePayload
  webhookSubscriptionCreate(topic: WebhookSubscriptionTopic!,
    webhookSubscription: WebhookSubscriptionInput!): WebhookSubscriptionCreatePayload
}

type Shop { name: String!  currencyCode: CurrencyCode! }
type AppInstallation { accessScopes: [AccessScope!]! }
type AccessScope { handle: String! }
type Count { count: Int! }
type Job { id: ID!  done: Boolean! }
type PageInfo { hasNextPage: Boolean!  endCursor: String }
type MoneyBag { shopMoney: MoneyV2! }
type MoneyV2 { amount: Decimal! }
type UserError { message: String! }

type OrderConnection { nodes: [Order!]!  pageInfo: PageInfo! }
type Order {
  id: ID!  legacyResourceId: UnsignedInt64!  name: String!  note: String  phone: String
  createdAt: DateTime!  updatedAt: DateTime!  cancelledAt: DateTime  closed: Boolean!
  displayFinancialStatus: OrderDisplayFinancialStatus
  displayFulfillmentStatus: OrderDisplayFulfillmentStatus!
  returnStatus: OrderReturnStatus!  confirmationNumber: String
  paymentGatewayNames: [String!]!  tags: [String!]!  customAttributes: [Attribute!]!
  subtotalPriceSet: MoneyBag  currentSubtotalPriceSet: MoneyBag!
  totalPriceSet: MoneyBag!  currentTotalPriceSet: MoneyBag!  totalOutstandingSet: MoneyBag!
  totalShippingPriceSet: MoneyBag!  currentShippingPriceSet: MoneyBag!
  shippingAddress: MailingAddress  billingAddress: MailingAddress
  fulfillments: [Fulfillment!]!
  lineItems(first: Int, after: String): LineItemConnection!
}
type Attribute { key: String!  value: String }
type MailingAddress {
  name: String  firstName: String  lastName: String  company: String  phone: String
  address1: String  address2: String  city: String  provinceCode: String
  countryCodeV2: CountryCode
}
type Fulfillment {
  status: FulfillmentStatus!  displayStatus: FulfillmentDisplayStatus
  deliveredAt: DateTime  estimatedDeliveryAt: DateTime
  trackingInfo(first: Int): [FulfillmentTrackingInfo!]!
}
type FulfillmentTrackingInfo { company: String  number: String }
type LineItemConnection { nodes: [LineItem!]!  pageInfo: PageInfo! }
type LineItem {
  name: String!  quantity: Int!  currentQuantity: Int!  originalUnitPriceSet: MoneyBag!
}

type ProductConnection { nodes: [Product!]!  pageInfo: PageInfo! }
type Product {
  id: ID!  legacyResourceId: UnsignedInt64!  title: String!  descriptionHtml: HTML!
  productType: String!  tags: [String!]!  status: ProductStatus!  publishedAt: DateTime
  onlineStoreUrl: URL  category: TaxonomyCategory  media(first: Int): MediaConnection!
  metafields(first: Int, namespace: String): MetafieldConnection!
  variants(first: Int, after: String): ProductVariantConnection!
}
type ProductVariantConnection { nodes: [ProductVariant!]!  pageInfo: PageInfo! }
type ProductVariant {
  title: String!  sku: String  price: Money!  inventoryQuantity: Int
  inventoryPolicy: ProductVariantInventoryPolicy!  inventoryItem: InventoryItem!
  legacyResourceId: UnsignedInt64!  compareAtPrice: Money  media(first: Int): MediaConnection!
}
type InventoryItem { tracked: Boolean! }
type TaxonomyCategory { name: String! }
type MediaConnection { nodes: [Media!]! }
interface Media { mediaContentType: MediaContentType!  preview: MediaPreviewImage }
type MediaImage implements Media { mediaContentType: MediaContentType!  preview: MediaPreviewImage }
type MediaPreviewImage { image: Image }
type Image { url(transform: ImageTransformInput): URL! }
type MetafieldConnection { nodes: [Metafield!]! }
type Metafield { type: String!  value: String!  definition: MetafieldDefinition }
type MetafieldDefinition { name: String!  access: MetafieldAccess! }
type MetafieldAccess { storefront: MetafieldStorefrontAccess }

type WebhookSubscriptionConnection { nodes: [WebhookSubscription!]! }
type WebhookSubscription { topic: WebhookSubscriptionTopic! }

input OrderInput { id: ID!  note: String  shippingAddress: MailingAddressInput }
input MailingAddressInput {
  firstName: String  lastName: String  company: String  phone: String
  address1: String  address2: String  city: String  zip: String  provinceCode: String
  countryCode: CountryCode
}
input ImageTransformInput { maxWidth: Int  preferredContentType: ImageContentType }
input WebhookSubscriptionInput { uri: String  includeFields: [String!] }
type OrderCancelPayload { job: Job  orderCancelUserErrors: [OrderCancelUserError!]! }
type OrderCancelUserError { message: String! }
type OrderUpdatePayload { userErrors: [UserError!]! }
type WebhookSubscriptionCreatePayload { userErrors: [UserError!]! }

enum ImageContentType { JPG }
enum MediaContentType { IMAGE VIDEO }
enum MetafieldStorefrontAccess { NONE PUBLIC_READ }
enum CountryCode { EG AR }
enum CurrencyCode { EGP USD }
enum OrderSortKeys { CREATED_AT UPDATED_AT }
enum ProductSortKeys { UPDATED_AT }
enum OrderCancelReason { CUSTOMER }
enum OrderReturnStatus { NO_RETURN RETURNED }
enum FulfillmentStatus { SUCCESS CANCELLED ERROR FAILURE }
enum ProductStatus { ACTIVE ARCHIVED DRAFT UNLISTED }
enum ProductVariantInventoryPolicy { CONTINUE DENY }
enum OrderDisplayFinancialStatus {
  AUTHORIZED EXPIRED PAID PARTIALLY_PAID PARTIALLY_REFUNDED PENDING REFUNDED VOIDED
}
enum OrderDisplayFulfillmentStatus {
  FULFILLED FULFILLMENT_NOT_REQUIRED IN_PROGRESS ON_HOLD PARTIALLY_FULFILLED UNFULFILLED
}
enum FulfillmentDisplayStatus {
  ATTEMPTED_DELIVERY CANCELED DELIVERED FAILURE FULFILLED IN_TRANSIT MARKED_AS_FULFILLED
  NOT_DELIVERED OUT_FOR_DELIVERY READY_FOR_PICKUP
}
enum WebhookSubscriptionTopic {
  ORDERS_CREATE ORDERS_UPDATED ORDERS_DELETE FULFILLMENTS_CREATE FULFILLMENTS_UPDATE
  PRODUCTS_CREATE PRODUCTS_UPDATE PRODUCTS_DELETE
}
""")


def cost(document):
    """A point for each object, times the page's size inside a connection, which itself costs 2."""
    operation, *rest = document.definitions
    fragments = {fragment.name.value: fragment for fragment in rest}

    def inside(node, size=1):
        return sum(of(child, size) for child in node.selection_set.selections)

    def of(node, size):
        if isinstance(node, FragmentSpreadNode):
            return inside(fragments[node.name.value], size)
        if not node.selection_set:
            return 0
        if node.name.value == "nodes":
            return size * (1 + inside(node))
        sizes = [int(a.value.value) for a in node.arguments or () if a.name.value == "first"]
        return 2 + inside(node, *sizes) if sizes else 1 + inside(node)

    return inside(operation)
