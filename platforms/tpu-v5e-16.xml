<?xml version="1.0"?>
<!DOCTYPE platform SYSTEM "https://simgrid.org/simgrid.dtd">
<!-- Written by shardsim: 16 devices, 1 slice of 4x4 chips, no wraparound, links of 50 GB/s.
     A host's speed is its dense bf16 peak, and a link has the rate that traffic gets.
     The link "hop" is free, and only steers the routing.
     Hosts inherit the properties of their zones. -->
<platform version="4.1">
<zone id="world" routing="Full">
  <prop id="name" value="TPU v5e"/>
  <prop id="flops_fp32" value="32.8 TFLOP/s"/>
  <prop id="flops_tf32" value="65.7 TFLOP/s"/>
  <prop id="memory" value="17179869184"/>
  <prop id="runtime_memory" value="268435456"/>
  <prop id="memory_bandwidth" value="819 GB/s"/>
  <prop id="sustained_clock" value="0.964"/>
  <prop id="clock_spread" value="0.00555"/>
  <prop id="matmul_efficiency" value="0.82"/>
  <prop id="memory_efficiency" value="0.871"/>
  <prop id="embedding_efficiency" value="0.0552"/>
  <prop id="flash1_efficiency" value="0.4"/>
  <prop id="flash2_efficiency" value="0.4"/>
  <prop id="vendor_attention_efficiency" value="0.429"/>
  <prop id="head_dim_multiple" value="128"/>
  <prop id="compute_units" value="1"/>
  <prop id="tile" value="128"/>
  <prop id="kernel_latency" value="1.76 us"/>
  <prop id="collective_latency" value="4 us"/>
  <prop id="collective_share" value="0.0781"/>
  <prop id="host_devices" value="8"/>
  <prop id="host_bandwidth" value="12 GB/s"/>
  <prop id="host_memory" value="384 GB"/>
  <prop id="host_optimizer_bandwidth" value="150 GB/s"/>
  <zone id="empty" routing="None"/>
  <link id="hop" bandwidth="1000EBps" latency="0s" sharing_policy="FATPIPE"/>
  <link id="ici_x0" bandwidth="43.5GBps" latency="1us" sharing_policy="SPLITDUPLEX"/>
  <link id="ici_x1" bandwidth="43.5GBps" latency="1us" sharing_policy="SPLITDUPLEX"/>
  <link id="ici_x2" bandwidth="43.5GBps" latency="1us" sharing_policy="SPLITDUPLEX"/>
  <link id="ici_x3" bandwidth="43.5GBps" latency="1us" sharing_policy="SPLITDUPLEX"/>
  <link id="ici_x4" bandwidth="43.5GBps" latency="1us" sharing_policy="SPLITDUPLEX"/>
  <link id="ici_x5" bandwidth="43.5GBps" latency="1us" sharing_policy="SPLITDUPLEX"/>
  <link id="ici_x6" bandwidth="43.5GBps" latency="1us" sharing_policy="SPLITDUPLEX"/>
  <link id="ici_x7" bandwidth="43.5GBps" latency="1us" sharing_policy="SPLITDUPLEX"/>
  <link id="ici_x8" bandwidth="43.5GBps" latency="1us" sharing_policy="SPLITDUPLEX"/>
  <link id="ici_x9" bandwidth="43.5GBps" latency="1us" sharing_policy="SPLITDUPLEX"/>
  <link id="ici_x10" bandwidth="43.5GBps" latency="1us" sharing_policy="SPLITDUPLEX"/>
  <link id="ici_x11" bandwidth="43.5GBps" latency="1us" sharing_policy="SPLITDUPLEX"/>
  <link id="ici_x12" bandwidth="43.5GBps" latency="1us" sharing_policy="SPLITDUPLEX"/>
  <link id="ici_x13" bandwidth="43.5GBps" latency="1us" sharing_policy="SPLITDUPLEX"/>
  <link id="ici_x14" bandwidth="43.5GBps" latency="1us" sharing_policy="SPLITDUPLEX"/>
  <link id="ici_x15" bandwidth="43.5GBps" latency="1us" sharing_policy="SPLITDUPLEX"/>
  <link id="ici_y0" bandwidth="43.5GBps" latency="1us" sharing_policy="SPLITDUPLEX"/>
  <link id="ici_y1" bandwidth="43.5GBps" latency="1us" sharing_policy="SPLITDUPLEX"/>
  <link id="ici_y2" bandwidth="43.5GBps" latency="1us" sharing_policy="SPLITDUPLEX"/>
  <link id="ici_y3" bandwidth="43.5GBps" latency="1us" sharing_policy="SPLITDUPLEX"/>
  <link id="ici_y4" bandwidth="43.5GBps" latency="1us" sharing_policy="SPLITDUPLEX"/>
  <link id="ici_y5" bandwidth="43.5GBps" latency="1us" sharing_policy="SPLITDUPLEX"/>
  <link id="ici_y6" bandwidth="43.5GBps" latency="1us" sharing_policy="SPLITDUPLEX"/>
  <link id="ici_y7" bandwidth="43.5GBps" latency="1us" sharing_policy="SPLITDUPLEX"/>
  <link id="ici_y8" bandwidth="43.5GBps" latency="1us" sharing_policy="SPLITDUPLEX"/>
  <link id="ici_y9" bandwidth="43.5GBps" latency="1us" sharing_policy="SPLITDUPLEX"/>
  <link id="ici_y10" bandwidth="43.5GBps" latency="1us" sharing_policy="SPLITDUPLEX"/>
  <link id="ici_y11" bandwidth="43.5GBps" latency="1us" sharing_policy="SPLITDUPLEX"/>
  <link id="ici_y12" bandwidth="43.5GBps" latency="1us" sharing_policy="SPLITDUPLEX"/>
  <link id="ici_y13" bandwidth="43.5GBps" latency="1us" sharing_policy="SPLITDUPLEX"/>
  <link id="ici_y14" bandwidth="43.5GBps" latency="1us" sharing_policy="SPLITDUPLEX"/>
  <link id="ici_y15" bandwidth="43.5GBps" latency="1us" sharing_policy="SPLITDUPLEX"/>
  <link id="pcie0" bandwidth="12GBps" latency="0us" sharing_policy="SPLITDUPLEX"/>
  <link id="pcie1" bandwidth="12GBps" latency="0us" sharing_policy="SPLITDUPLEX"/>
  <link id="pcie2" bandwidth="12GBps" latency="0us" sharing_policy="SPLITDUPLEX"/>
  <link id="pcie3" bandwidth="12GBps" latency="0us" sharing_policy="SPLITDUPLEX"/>
  <link id="pcie4" bandwidth="12GBps" latency="0us" sharing_policy="SPLITDUPLEX"/>
  <link id="pcie5" bandwidth="12GBps" latency="0us" sharing_policy="SPLITDUPLEX"/>
  <link id="pcie6" bandwidth="12GBps" latency="0us" sharing_policy="SPLITDUPLEX"/>
  <link id="pcie7" bandwidth="12GBps" latency="0us" sharing_policy="SPLITDUPLEX"/>
  <link id="pcie8" bandwidth="12GBps" latency="0us" sharing_policy="SPLITDUPLEX"/>
  <link id="pcie9" bandwidth="12GBps" latency="0us" sharing_policy="SPLITDUPLEX"/>
  <link id="pcie10" bandwidth="12GBps" latency="0us" sharing_policy="SPLITDUPLEX"/>
  <link id="pcie11" bandwidth="12GBps" latency="0us" sharing_policy="SPLITDUPLEX"/>
  <link id="pcie12" bandwidth="12GBps" latency="0us" sharing_policy="SPLITDUPLEX"/>
  <link id="pcie13" bandwidth="12GBps" latency="0us" sharing_policy="SPLITDUPLEX"/>
  <link id="pcie14" bandwidth="12GBps" latency="0us" sharing_policy="SPLITDUPLEX"/>
  <link id="pcie15" bandwidth="12GBps" latency="0us" sharing_policy="SPLITDUPLEX"/>
  <link id="memory0" bandwidth="1000000000000GBps" latency="0us" sharing_policy="FATPIPE"/>
  <link id="memory1" bandwidth="1000000000000GBps" latency="0us" sharing_policy="FATPIPE"/>
  <link id="cpu0" bandwidth="150GBps" latency="0us" sharing_policy="SHARED"/>
  <link id="cpu1" bandwidth="150GBps" latency="0us" sharing_policy="SHARED"/>
  <zone id="pod0" routing="DijkstraCache">
    <host id="tpu0" speed="197Tf"><prop id="node" value="0"/><prop id="domain" value="0"/><prop id="coordinates" value="0,0,0,0"/><prop id="ring_lengths" value="0,0,0"/></host>
    <host id="host_memory0" speed="1f"><prop id="role" value="host_memory"/><prop id="host" value="0"/></host>
    <host id="host_cpu0" speed="1f"><prop id="role" value="host_cpu"/><prop id="host" value="0"/></host>
    <host id="tpu1" speed="197Tf"><prop id="node" value="0"/><prop id="domain" value="0"/><prop id="coordinates" value="0,1,0,0"/><prop id="ring_lengths" value="0,0,0"/></host>
    <host id="tpu2" speed="197Tf"><prop id="node" value="0"/><prop id="domain" value="0"/><prop id="coordinates" value="0,2,0,0"/><prop id="ring_lengths" value="0,0,0"/></host>
    <host id="tpu3" speed="197Tf"><prop id="node" value="0"/><prop id="domain" value="0"/><prop id="coordinates" value="0,3,0,0"/><prop id="ring_lengths" value="0,0,0"/></host>
    <host id="tpu4" speed="197Tf"><prop id="node" value="0"/><prop id="domain" value="0"/><prop id="coordinates" value="1,0,0,0"/><prop id="ring_lengths" value="0,0,0"/></host>
    <host id="tpu5" speed="197Tf"><prop id="node" value="0"/><prop id="domain" value="0"/><prop id="coordinates" value="1,1,0,0"/><prop id="ring_lengths" value="0,0,0"/></host>
    <host id="tpu6" speed="197Tf"><prop id="node" value="0"/><prop id="domain" value="0"/><prop id="coordinates" value="1,2,0,0"/><prop id="ring_lengths" value="0,0,0"/></host>
    <host id="tpu7" speed="197Tf"><prop id="node" value="0"/><prop id="domain" value="0"/><prop id="coordinates" value="1,3,0,0"/><prop id="ring_lengths" value="0,0,0"/></host>
    <host id="tpu8" speed="197Tf"><prop id="node" value="1"/><prop id="domain" value="0"/><prop id="coordinates" value="2,0,0,0"/><prop id="ring_lengths" value="0,0,0"/></host>
    <host id="host_memory1" speed="1f"><prop id="role" value="host_memory"/><prop id="host" value="1"/></host>
    <host id="host_cpu1" speed="1f"><prop id="role" value="host_cpu"/><prop id="host" value="1"/></host>
    <host id="tpu9" speed="197Tf"><prop id="node" value="1"/><prop id="domain" value="0"/><prop id="coordinates" value="2,1,0,0"/><prop id="ring_lengths" value="0,0,0"/></host>
    <host id="tpu10" speed="197Tf"><prop id="node" value="1"/><prop id="domain" value="0"/><prop id="coordinates" value="2,2,0,0"/><prop id="ring_lengths" value="0,0,0"/></host>
    <host id="tpu11" speed="197Tf"><prop id="node" value="1"/><prop id="domain" value="0"/><prop id="coordinates" value="2,3,0,0"/><prop id="ring_lengths" value="0,0,0"/></host>
    <host id="tpu12" speed="197Tf"><prop id="node" value="1"/><prop id="domain" value="0"/><prop id="coordinates" value="3,0,0,0"/><prop id="ring_lengths" value="0,0,0"/></host>
    <host id="tpu13" speed="197Tf"><prop id="node" value="1"/><prop id="domain" value="0"/><prop id="coordinates" value="3,1,0,0"/><prop id="ring_lengths" value="0,0,0"/></host>
    <host id="tpu14" speed="197Tf"><prop id="node" value="1"/><prop id="domain" value="0"/><prop id="coordinates" value="3,2,0,0"/><prop id="ring_lengths" value="0,0,0"/></host>
    <host id="tpu15" speed="197Tf"><prop id="node" value="1"/><prop id="domain" value="0"/><prop id="coordinates" value="3,3,0,0"/><prop id="ring_lengths" value="0,0,0"/></host>
    <router id="x0"/>
    <router id="y0"/>
    <router id="out0"/>
    <router id="x1"/>
    <router id="y1"/>
    <router id="out1"/>
    <router id="x2"/>
    <router id="y2"/>
    <router id="out2"/>
    <router id="x3"/>
    <router id="y3"/>
    <router id="out3"/>
    <router id="x4"/>
    <router id="y4"/>
    <router id="out4"/>
    <router id="x5"/>
    <router id="y5"/>
    <router id="out5"/>
    <router id="x6"/>
    <router id="y6"/>
    <router id="out6"/>
    <router id="x7"/>
    <router id="y7"/>
    <router id="out7"/>
    <router id="x8"/>
    <router id="y8"/>
    <router id="out8"/>
    <router id="x9"/>
    <router id="y9"/>
    <router id="out9"/>
    <router id="x10"/>
    <router id="y10"/>
    <router id="out10"/>
    <router id="x11"/>
    <router id="y11"/>
    <router id="out11"/>
    <router id="x12"/>
    <router id="y12"/>
    <router id="out12"/>
    <router id="x13"/>
    <router id="y13"/>
    <router id="out13"/>
    <router id="x14"/>
    <router id="y14"/>
    <router id="out14"/>
    <router id="x15"/>
    <router id="y15"/>
    <router id="out15"/>
    <route src="x0" dst="y0" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="x0" dst="y4" symmetrical="NO"><link_ctn id="ici_x0" direction="UP"/></route>
    <route src="x0" dst="y8" symmetrical="NO"><link_ctn id="ici_x0" direction="UP"/><link_ctn id="ici_x4" direction="UP"/></route>
    <route src="x0" dst="y12" symmetrical="NO"><link_ctn id="ici_x0" direction="UP"/><link_ctn id="ici_x4" direction="UP"/><link_ctn id="ici_x8" direction="UP"/></route>
    <route src="y0" dst="out0" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="y0" dst="out1" symmetrical="NO"><link_ctn id="ici_y0" direction="UP"/></route>
    <route src="y0" dst="out2" symmetrical="NO"><link_ctn id="ici_y0" direction="UP"/><link_ctn id="ici_y1" direction="UP"/></route>
    <route src="y0" dst="out3" symmetrical="NO"><link_ctn id="ici_y0" direction="UP"/><link_ctn id="ici_y1" direction="UP"/><link_ctn id="ici_y2" direction="UP"/></route>
    <route src="x1" dst="y1" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="x1" dst="y5" symmetrical="NO"><link_ctn id="ici_x1" direction="UP"/></route>
    <route src="x1" dst="y9" symmetrical="NO"><link_ctn id="ici_x1" direction="UP"/><link_ctn id="ici_x5" direction="UP"/></route>
    <route src="x1" dst="y13" symmetrical="NO"><link_ctn id="ici_x1" direction="UP"/><link_ctn id="ici_x5" direction="UP"/><link_ctn id="ici_x9" direction="UP"/></route>
    <route src="y1" dst="out0" symmetrical="NO"><link_ctn id="ici_y0" direction="DOWN"/></route>
    <route src="y1" dst="out1" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="y1" dst="out2" symmetrical="NO"><link_ctn id="ici_y1" direction="UP"/></route>
    <route src="y1" dst="out3" symmetrical="NO"><link_ctn id="ici_y1" direction="UP"/><link_ctn id="ici_y2" direction="UP"/></route>
    <route src="x2" dst="y2" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="x2" dst="y6" symmetrical="NO"><link_ctn id="ici_x2" direction="UP"/></route>
    <route src="x2" dst="y10" symmetrical="NO"><link_ctn id="ici_x2" direction="UP"/><link_ctn id="ici_x6" direction="UP"/></route>
    <route src="x2" dst="y14" symmetrical="NO"><link_ctn id="ici_x2" direction="UP"/><link_ctn id="ici_x6" direction="UP"/><link_ctn id="ici_x10" direction="UP"/></route>
    <route src="y2" dst="out0" symmetrical="NO"><link_ctn id="ici_y1" direction="DOWN"/><link_ctn id="ici_y0" direction="DOWN"/></route>
    <route src="y2" dst="out1" symmetrical="NO"><link_ctn id="ici_y1" direction="DOWN"/></route>
    <route src="y2" dst="out2" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="y2" dst="out3" symmetrical="NO"><link_ctn id="ici_y2" direction="UP"/></route>
    <route src="x3" dst="y3" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="x3" dst="y7" symmetrical="NO"><link_ctn id="ici_x3" direction="UP"/></route>
    <route src="x3" dst="y11" symmetrical="NO"><link_ctn id="ici_x3" direction="UP"/><link_ctn id="ici_x7" direction="UP"/></route>
    <route src="x3" dst="y15" symmetrical="NO"><link_ctn id="ici_x3" direction="UP"/><link_ctn id="ici_x7" direction="UP"/><link_ctn id="ici_x11" direction="UP"/></route>
    <route src="y3" dst="out0" symmetrical="NO"><link_ctn id="ici_y2" direction="DOWN"/><link_ctn id="ici_y1" direction="DOWN"/><link_ctn id="ici_y0" direction="DOWN"/></route>
    <route src="y3" dst="out1" symmetrical="NO"><link_ctn id="ici_y2" direction="DOWN"/><link_ctn id="ici_y1" direction="DOWN"/></route>
    <route src="y3" dst="out2" symmetrical="NO"><link_ctn id="ici_y2" direction="DOWN"/></route>
    <route src="y3" dst="out3" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="x4" dst="y0" symmetrical="NO"><link_ctn id="ici_x0" direction="DOWN"/></route>
    <route src="x4" dst="y4" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="x4" dst="y8" symmetrical="NO"><link_ctn id="ici_x4" direction="UP"/></route>
    <route src="x4" dst="y12" symmetrical="NO"><link_ctn id="ici_x4" direction="UP"/><link_ctn id="ici_x8" direction="UP"/></route>
    <route src="y4" dst="out4" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="y4" dst="out5" symmetrical="NO"><link_ctn id="ici_y4" direction="UP"/></route>
    <route src="y4" dst="out6" symmetrical="NO"><link_ctn id="ici_y4" direction="UP"/><link_ctn id="ici_y5" direction="UP"/></route>
    <route src="y4" dst="out7" symmetrical="NO"><link_ctn id="ici_y4" direction="UP"/><link_ctn id="ici_y5" direction="UP"/><link_ctn id="ici_y6" direction="UP"/></route>
    <route src="x5" dst="y1" symmetrical="NO"><link_ctn id="ici_x1" direction="DOWN"/></route>
    <route src="x5" dst="y5" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="x5" dst="y9" symmetrical="NO"><link_ctn id="ici_x5" direction="UP"/></route>
    <route src="x5" dst="y13" symmetrical="NO"><link_ctn id="ici_x5" direction="UP"/><link_ctn id="ici_x9" direction="UP"/></route>
    <route src="y5" dst="out4" symmetrical="NO"><link_ctn id="ici_y4" direction="DOWN"/></route>
    <route src="y5" dst="out5" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="y5" dst="out6" symmetrical="NO"><link_ctn id="ici_y5" direction="UP"/></route>
    <route src="y5" dst="out7" symmetrical="NO"><link_ctn id="ici_y5" direction="UP"/><link_ctn id="ici_y6" direction="UP"/></route>
    <route src="x6" dst="y2" symmetrical="NO"><link_ctn id="ici_x2" direction="DOWN"/></route>
    <route src="x6" dst="y6" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="x6" dst="y10" symmetrical="NO"><link_ctn id="ici_x6" direction="UP"/></route>
    <route src="x6" dst="y14" symmetrical="NO"><link_ctn id="ici_x6" direction="UP"/><link_ctn id="ici_x10" direction="UP"/></route>
    <route src="y6" dst="out4" symmetrical="NO"><link_ctn id="ici_y5" direction="DOWN"/><link_ctn id="ici_y4" direction="DOWN"/></route>
    <route src="y6" dst="out5" symmetrical="NO"><link_ctn id="ici_y5" direction="DOWN"/></route>
    <route src="y6" dst="out6" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="y6" dst="out7" symmetrical="NO"><link_ctn id="ici_y6" direction="UP"/></route>
    <route src="x7" dst="y3" symmetrical="NO"><link_ctn id="ici_x3" direction="DOWN"/></route>
    <route src="x7" dst="y7" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="x7" dst="y11" symmetrical="NO"><link_ctn id="ici_x7" direction="UP"/></route>
    <route src="x7" dst="y15" symmetrical="NO"><link_ctn id="ici_x7" direction="UP"/><link_ctn id="ici_x11" direction="UP"/></route>
    <route src="y7" dst="out4" symmetrical="NO"><link_ctn id="ici_y6" direction="DOWN"/><link_ctn id="ici_y5" direction="DOWN"/><link_ctn id="ici_y4" direction="DOWN"/></route>
    <route src="y7" dst="out5" symmetrical="NO"><link_ctn id="ici_y6" direction="DOWN"/><link_ctn id="ici_y5" direction="DOWN"/></route>
    <route src="y7" dst="out6" symmetrical="NO"><link_ctn id="ici_y6" direction="DOWN"/></route>
    <route src="y7" dst="out7" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="x8" dst="y0" symmetrical="NO"><link_ctn id="ici_x4" direction="DOWN"/><link_ctn id="ici_x0" direction="DOWN"/></route>
    <route src="x8" dst="y4" symmetrical="NO"><link_ctn id="ici_x4" direction="DOWN"/></route>
    <route src="x8" dst="y8" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="x8" dst="y12" symmetrical="NO"><link_ctn id="ici_x8" direction="UP"/></route>
    <route src="y8" dst="out8" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="y8" dst="out9" symmetrical="NO"><link_ctn id="ici_y8" direction="UP"/></route>
    <route src="y8" dst="out10" symmetrical="NO"><link_ctn id="ici_y8" direction="UP"/><link_ctn id="ici_y9" direction="UP"/></route>
    <route src="y8" dst="out11" symmetrical="NO"><link_ctn id="ici_y8" direction="UP"/><link_ctn id="ici_y9" direction="UP"/><link_ctn id="ici_y10" direction="UP"/></route>
    <route src="x9" dst="y1" symmetrical="NO"><link_ctn id="ici_x5" direction="DOWN"/><link_ctn id="ici_x1" direction="DOWN"/></route>
    <route src="x9" dst="y5" symmetrical="NO"><link_ctn id="ici_x5" direction="DOWN"/></route>
    <route src="x9" dst="y9" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="x9" dst="y13" symmetrical="NO"><link_ctn id="ici_x9" direction="UP"/></route>
    <route src="y9" dst="out8" symmetrical="NO"><link_ctn id="ici_y8" direction="DOWN"/></route>
    <route src="y9" dst="out9" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="y9" dst="out10" symmetrical="NO"><link_ctn id="ici_y9" direction="UP"/></route>
    <route src="y9" dst="out11" symmetrical="NO"><link_ctn id="ici_y9" direction="UP"/><link_ctn id="ici_y10" direction="UP"/></route>
    <route src="x10" dst="y2" symmetrical="NO"><link_ctn id="ici_x6" direction="DOWN"/><link_ctn id="ici_x2" direction="DOWN"/></route>
    <route src="x10" dst="y6" symmetrical="NO"><link_ctn id="ici_x6" direction="DOWN"/></route>
    <route src="x10" dst="y10" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="x10" dst="y14" symmetrical="NO"><link_ctn id="ici_x10" direction="UP"/></route>
    <route src="y10" dst="out8" symmetrical="NO"><link_ctn id="ici_y9" direction="DOWN"/><link_ctn id="ici_y8" direction="DOWN"/></route>
    <route src="y10" dst="out9" symmetrical="NO"><link_ctn id="ici_y9" direction="DOWN"/></route>
    <route src="y10" dst="out10" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="y10" dst="out11" symmetrical="NO"><link_ctn id="ici_y10" direction="UP"/></route>
    <route src="x11" dst="y3" symmetrical="NO"><link_ctn id="ici_x7" direction="DOWN"/><link_ctn id="ici_x3" direction="DOWN"/></route>
    <route src="x11" dst="y7" symmetrical="NO"><link_ctn id="ici_x7" direction="DOWN"/></route>
    <route src="x11" dst="y11" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="x11" dst="y15" symmetrical="NO"><link_ctn id="ici_x11" direction="UP"/></route>
    <route src="y11" dst="out8" symmetrical="NO"><link_ctn id="ici_y10" direction="DOWN"/><link_ctn id="ici_y9" direction="DOWN"/><link_ctn id="ici_y8" direction="DOWN"/></route>
    <route src="y11" dst="out9" symmetrical="NO"><link_ctn id="ici_y10" direction="DOWN"/><link_ctn id="ici_y9" direction="DOWN"/></route>
    <route src="y11" dst="out10" symmetrical="NO"><link_ctn id="ici_y10" direction="DOWN"/></route>
    <route src="y11" dst="out11" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="x12" dst="y0" symmetrical="NO"><link_ctn id="ici_x8" direction="DOWN"/><link_ctn id="ici_x4" direction="DOWN"/><link_ctn id="ici_x0" direction="DOWN"/></route>
    <route src="x12" dst="y4" symmetrical="NO"><link_ctn id="ici_x8" direction="DOWN"/><link_ctn id="ici_x4" direction="DOWN"/></route>
    <route src="x12" dst="y8" symmetrical="NO"><link_ctn id="ici_x8" direction="DOWN"/></route>
    <route src="x12" dst="y12" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="y12" dst="out12" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="y12" dst="out13" symmetrical="NO"><link_ctn id="ici_y12" direction="UP"/></route>
    <route src="y12" dst="out14" symmetrical="NO"><link_ctn id="ici_y12" direction="UP"/><link_ctn id="ici_y13" direction="UP"/></route>
    <route src="y12" dst="out15" symmetrical="NO"><link_ctn id="ici_y12" direction="UP"/><link_ctn id="ici_y13" direction="UP"/><link_ctn id="ici_y14" direction="UP"/></route>
    <route src="x13" dst="y1" symmetrical="NO"><link_ctn id="ici_x9" direction="DOWN"/><link_ctn id="ici_x5" direction="DOWN"/><link_ctn id="ici_x1" direction="DOWN"/></route>
    <route src="x13" dst="y5" symmetrical="NO"><link_ctn id="ici_x9" direction="DOWN"/><link_ctn id="ici_x5" direction="DOWN"/></route>
    <route src="x13" dst="y9" symmetrical="NO"><link_ctn id="ici_x9" direction="DOWN"/></route>
    <route src="x13" dst="y13" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="y13" dst="out12" symmetrical="NO"><link_ctn id="ici_y12" direction="DOWN"/></route>
    <route src="y13" dst="out13" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="y13" dst="out14" symmetrical="NO"><link_ctn id="ici_y13" direction="UP"/></route>
    <route src="y13" dst="out15" symmetrical="NO"><link_ctn id="ici_y13" direction="UP"/><link_ctn id="ici_y14" direction="UP"/></route>
    <route src="x14" dst="y2" symmetrical="NO"><link_ctn id="ici_x10" direction="DOWN"/><link_ctn id="ici_x6" direction="DOWN"/><link_ctn id="ici_x2" direction="DOWN"/></route>
    <route src="x14" dst="y6" symmetrical="NO"><link_ctn id="ici_x10" direction="DOWN"/><link_ctn id="ici_x6" direction="DOWN"/></route>
    <route src="x14" dst="y10" symmetrical="NO"><link_ctn id="ici_x10" direction="DOWN"/></route>
    <route src="x14" dst="y14" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="y14" dst="out12" symmetrical="NO"><link_ctn id="ici_y13" direction="DOWN"/><link_ctn id="ici_y12" direction="DOWN"/></route>
    <route src="y14" dst="out13" symmetrical="NO"><link_ctn id="ici_y13" direction="DOWN"/></route>
    <route src="y14" dst="out14" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="y14" dst="out15" symmetrical="NO"><link_ctn id="ici_y14" direction="UP"/></route>
    <route src="x15" dst="y3" symmetrical="NO"><link_ctn id="ici_x11" direction="DOWN"/><link_ctn id="ici_x7" direction="DOWN"/><link_ctn id="ici_x3" direction="DOWN"/></route>
    <route src="x15" dst="y7" symmetrical="NO"><link_ctn id="ici_x11" direction="DOWN"/><link_ctn id="ici_x7" direction="DOWN"/></route>
    <route src="x15" dst="y11" symmetrical="NO"><link_ctn id="ici_x11" direction="DOWN"/></route>
    <route src="x15" dst="y15" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="y15" dst="out12" symmetrical="NO"><link_ctn id="ici_y14" direction="DOWN"/><link_ctn id="ici_y13" direction="DOWN"/><link_ctn id="ici_y12" direction="DOWN"/></route>
    <route src="y15" dst="out13" symmetrical="NO"><link_ctn id="ici_y14" direction="DOWN"/><link_ctn id="ici_y13" direction="DOWN"/></route>
    <route src="y15" dst="out14" symmetrical="NO"><link_ctn id="ici_y14" direction="DOWN"/></route>
    <route src="y15" dst="out15" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="tpu0" dst="x0" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="out0" dst="tpu0" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="tpu0" dst="host_memory0"><link_ctn id="pcie0" direction="UP"/><link_ctn id="memory0"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/></route>
    <route src="host_memory0" dst="host_cpu0"><link_ctn id="cpu0"/><link_ctn id="memory0"/></route>
    <route src="tpu1" dst="x1" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="out1" dst="tpu1" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="tpu1" dst="host_memory0"><link_ctn id="pcie1" direction="UP"/><link_ctn id="memory0"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/></route>
    <route src="tpu2" dst="x2" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="out2" dst="tpu2" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="tpu2" dst="host_memory0"><link_ctn id="pcie2" direction="UP"/><link_ctn id="memory0"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/></route>
    <route src="tpu3" dst="x3" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="out3" dst="tpu3" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="tpu3" dst="host_memory0"><link_ctn id="pcie3" direction="UP"/><link_ctn id="memory0"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/></route>
    <route src="tpu4" dst="x4" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="out4" dst="tpu4" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="tpu4" dst="host_memory0"><link_ctn id="pcie4" direction="UP"/><link_ctn id="memory0"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/></route>
    <route src="tpu5" dst="x5" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="out5" dst="tpu5" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="tpu5" dst="host_memory0"><link_ctn id="pcie5" direction="UP"/><link_ctn id="memory0"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/></route>
    <route src="tpu6" dst="x6" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="out6" dst="tpu6" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="tpu6" dst="host_memory0"><link_ctn id="pcie6" direction="UP"/><link_ctn id="memory0"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/></route>
    <route src="tpu7" dst="x7" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="out7" dst="tpu7" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="tpu7" dst="host_memory0"><link_ctn id="pcie7" direction="UP"/><link_ctn id="memory0"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/></route>
    <route src="tpu8" dst="x8" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="out8" dst="tpu8" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="tpu8" dst="host_memory1"><link_ctn id="pcie8" direction="UP"/><link_ctn id="memory1"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/></route>
    <route src="host_memory1" dst="host_cpu1"><link_ctn id="cpu1"/><link_ctn id="memory1"/></route>
    <route src="tpu9" dst="x9" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="out9" dst="tpu9" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="tpu9" dst="host_memory1"><link_ctn id="pcie9" direction="UP"/><link_ctn id="memory1"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/></route>
    <route src="tpu10" dst="x10" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="out10" dst="tpu10" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="tpu10" dst="host_memory1"><link_ctn id="pcie10" direction="UP"/><link_ctn id="memory1"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/></route>
    <route src="tpu11" dst="x11" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="out11" dst="tpu11" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="tpu11" dst="host_memory1"><link_ctn id="pcie11" direction="UP"/><link_ctn id="memory1"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/></route>
    <route src="tpu12" dst="x12" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="out12" dst="tpu12" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="tpu12" dst="host_memory1"><link_ctn id="pcie12" direction="UP"/><link_ctn id="memory1"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/></route>
    <route src="tpu13" dst="x13" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="out13" dst="tpu13" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="tpu13" dst="host_memory1"><link_ctn id="pcie13" direction="UP"/><link_ctn id="memory1"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/></route>
    <route src="tpu14" dst="x14" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="out14" dst="tpu14" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="tpu14" dst="host_memory1"><link_ctn id="pcie14" direction="UP"/><link_ctn id="memory1"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/></route>
    <route src="tpu15" dst="x15" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="out15" dst="tpu15" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="tpu15" dst="host_memory1"><link_ctn id="pcie15" direction="UP"/><link_ctn id="memory1"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/></route>
  </zone>
</zone>
</platform>
